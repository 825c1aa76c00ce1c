#include "solver/store.hpp"

#include "base/async/blocking.hpp"
#include "base/os/atomic_file.hpp"
#include "base/os/read_file.hpp"
#include "config/settings.hpp"
#include "record/read_record.hpp"
#include "record/record.hpp"
#include "report/report.hpp"
#include "solver/conversion.hpp"

#include <mathsolver/report.hpp>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

namespace mathsolver::solver {

namespace fs = std::filesystem;

void prepare_output(const record::Layout& layout) {
    base::require_writable(layout.root());
    base::require_writable(layout.report().parent_path());
    base::require_writable(layout.record().parent_path());
    for (const auto* sample : {"plot.png", "table.csv"}) {
        // These two are made only when there is something to put in them.
        const auto folder = layout.file(sample, "").parent_path();
        if (std::error_code missing; fs::exists(fs::symlink_status(folder, missing))) {
            base::require_writable(folder);
        }
    }
}

void store(Solution& solution, const record::Layout& layout, const report::Style& style) {
    std::exception_ptr report_failure;
    fs::path record = layout.record();
    try {
        const auto folder = layout.report().parent_path();
        base::AtomicFile file(folder);
        file.append(report::render_report(solution, style, {folder, layout.root()}));
        solution.report = file.publish_near(layout.report().replace_extension(style.extension()));
        record.replace_filename(solution.report.stem().string() + record.extension().string());
    } catch (const Error&) {
        report_failure = std::current_exception();
    }

    // A record holds its own name, so each name that is tried needs its own text.
    solution.record = base::claim_name(record, [&](const fs::path& path) {
        base::AtomicFile file(path.parent_path());
        file.append(record::render_record(solution, path));
        return file.publish_as(path);
    });
    if (report_failure) {
        std::rethrow_exception(report_failure);
    }
}

namespace {

bool holds_exactly(const fs::path& file, std::string_view content) {
    try {
        return base::read_part(file, "the report", 0, content.size() + 1) == content;
    } catch (const Error&) {
        return false;
    }
}

/// One rendering of a stored solution, and the name that it is to have.
class Rendering {
public:
    /// Blocks.
    Rendering(const Solution& solution, const report::Style& style, const fs::path& record,
              const report::Place& place)
        : wanted_(place.folder / record.stem()) {
        wanted_.concat(style.suffix()).concat(style.extension());
        document.content = report::render_report(solution, style, place);
    }

    Task<> convert_if_need_be(const Options& options) {
        if (report::is_converted(options.format)) {
            document = co_await convert(options, std::move(document.content));
        }
    }

    /// Blocks. A file that differs may have been edited, so it is kept. One that does not is the
    /// result.
    [[nodiscard]] fs::path publish() const {
        store_figures(document, wanted_.parent_path());
        return base::claim_name(wanted_, [&](const fs::path& path) {
            if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored))) {
                return holds_exactly(path, document.content);
            }
            base::AtomicFile file(path.parent_path());
            file.append(document.content);
            return file.publish_as(path);
        });
    }

    Document document;

private:
    fs::path wanted_;
};

/// Blocks.
Rendering render_stored(const fs::path& record, const Options& options, Solution& solution) {
    config::validate(options);
    const report::Style style(options);
    solution = record::read_record(record);

    const auto own_out = (record.parent_path() / "..").lexically_normal();
    std::error_code ignored;
    const bool stays = options.out == Options().out &&
                       fs::equivalent(own_out / "records", record.parent_path() / ".", ignored);
    const auto folder = ((stays ? own_out : options.out) / "reports").lexically_normal();
    return {solution, style, record, report::Place{folder, own_out}};
}

Task<Solution> export_record(fs::path record, Options options, Observer observer) {
    Solution solution;
    std::optional<Rendering> rendering;
    const std::function<void()> render = [&] {
        rendering.emplace(render_stored(record, options, solution));
    };
    co_await base::run_blocking(render);
    try {
        co_await rendering->convert_if_need_be(options);
    } catch (const Error& error) {
        throw not_converted(error, options, fs::path());
    }
    const std::function<void()> publish = [&] { solution.report = rendering->publish(); };
    co_await base::run_blocking(publish);
    for (const std::string& warning : rendering->document.warnings) {
        if (observer) {
            observer(Notice{warning});
        }
    }
    co_return solution;
}

Solution write_record(const fs::path& record, const Options& options) {
    Solution solution;
    if (!report::is_converted(options.format)) {
        const Rendering rendering = render_stored(record, options, solution);
        solution.report = rendering.publish();
        return solution;
    }
    asio::io_context io(1);
    std::exception_ptr failure;
    const auto on_finished = [&](const std::exception_ptr& exception, Solution result) {
        failure = exception;
        solution = std::move(result);
    };
    asio::co_spawn(io, export_record(record, options, nullptr), on_finished);
    io.run();
    if (failure) {
        std::rethrow_exception(failure);
    }
    return solution;
}

} // namespace

Task<std::vector<std::string>> add_handout(Solution& solution, const Options& options,
                                           const report::Style& style) {
    std::optional<Rendering> rendering;
    const std::function<void()> render = [&] {
        const report::Place place{solution.report.parent_path(), options.out};
        rendering.emplace(solution, style, solution.record, place);
    };
    co_await base::run_blocking(render);
    co_await rendering->convert_if_need_be(options);
    Document& document = rendering->document;
    if (options.store) {
        const std::function<void()> publish = [&] { solution.report = rendering->publish(); };
        co_await base::run_blocking(publish);
    } else {
        solution.report_text = std::move(document.content);
        for (auto& [name, content] : document.figures) {
            File& figure = solution.files.emplace_back();
            figure.name = name;
            figure.content = std::move(content);
        }
    }
    co_return std::move(document.warnings);
}

} // namespace mathsolver::solver

mathsolver::Solution mathsolver::write_report(const std::filesystem::path& record,
                                              const Options& options) {
    try {
        return solver::write_record(record, options);
    } catch (...) {
        throw base::to_error(std::current_exception());
    }
}

boost::asio::awaitable<mathsolver::Solution>
mathsolver::export_report(std::filesystem::path record, Options options, Observer observer) {
    return base::throwing_only_error(
        solver::export_record(std::move(record), std::move(options), std::move(observer)));
}
