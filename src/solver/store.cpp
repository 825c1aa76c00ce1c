#include "solver/store.hpp"

#include "base/async/task.hpp"
#include "base/os/atomic_file.hpp"
#include "base/os/read_file.hpp"
#include "config/settings.hpp"
#include "record/read_record.hpp"
#include "record/record.hpp"
#include "report/report.hpp"

#include <mathsolver/report.hpp>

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

Solution store_report_of(const fs::path& record, const Options& options) {
    config::validate(options);
    const report::Style style(options);
    Solution solution = record::read_record(record);

    const auto own_out = (record.parent_path() / "..").lexically_normal();
    std::error_code ignored;
    const bool stays = options.out == Options().out &&
                       fs::equivalent(own_out / "records", record.parent_path() / ".", ignored);
    const auto folder = ((stays ? own_out : options.out) / "reports").lexically_normal();
    const std::string content = report::render_report(solution, style, {folder, own_out});

    // A report that differs may have been edited, so it is kept. One that does not is the result.
    auto wanted = folder / record.stem();
    wanted.concat(style.suffix()).concat(style.extension());
    solution.report = base::claim_name(wanted, [&](const fs::path& path) {
        if (fs::exists(fs::symlink_status(path, ignored))) {
            return holds_exactly(path, content);
        }
        base::AtomicFile file(folder);
        file.append(content);
        return file.publish_as(path);
    });
    return solution;
}

} // namespace
} // namespace mathsolver::solver

mathsolver::Solution mathsolver::write_report(const std::filesystem::path& record,
                                              const Options& options) {
    try {
        return solver::store_report_of(record, options);
    } catch (...) {
        throw base::to_error(std::current_exception());
    }
}
