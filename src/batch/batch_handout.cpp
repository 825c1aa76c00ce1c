#include "batch/batch_handout.hpp"

#include "base/async/blocking.hpp"
#include "base/os/atomic_file.hpp"
#include "solver/conversion.hpp"

namespace mathsolver::batch {

BatchHandout::BatchHandout(const report::Style& style, report::Place place, std::string source)
    : style_(style), place_(std::move(place)), source_(std::move(source)) {}

void BatchHandout::open(const report::Words& words) {
    if (text_.empty()) {
        text_ = report::render_opening(source_, words, style_);
    }
}

void BatchHandout::add(const Solution& solution, const report::BatchNotes& notes) {
    open(report::words_for(solution));
    // Beyond that size the conversion is refused.
    if (!style_.is_converted() || text_.size() <= solver::largest_conversion) {
        text_ += report::render_chapter(solution, notes, style_, place_);
    }
}

Task<std::vector<std::string>>
BatchHandout::publish(const Options& options, const BatchFolder& folder, BatchSummary& summary) {
    open(report::english());
    solver::Document document;
    if (style_.is_converted()) {
        try {
            document = co_await solver::convert(options, std::move(text_));
        } catch (const Error& error) {
            summary.conversion_error = solver::not_converted(error, options, summary.document);
            co_return std::vector<std::string>();
        }
    }
    const auto path = folder.file("solutions", std::string(style_.suffix()) + style_.extension());
    const std::function<void()> write = [&] {
        if (!style_.is_converted()) {
            report::FontNeeds fonts;
            fonts.add(text_);
            document.content = std::move(text_) + report::render_closing(style_, fonts);
        }
        solver::store_figures(document, folder.path());
        base::AtomicFile file(folder.path());
        file.append(document.content);
        file.publish_over(path);
    };
    co_await base::run_blocking(write);
    summary.document = path;
    co_return std::move(document.warnings);
}

} // namespace mathsolver::batch
