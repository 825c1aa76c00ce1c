#include "solver/store.hpp"

#include "base/atomic_file.hpp"
#include "report/record.hpp"
#include "report/report.hpp"

namespace mathsolver::solver {

namespace fs = std::filesystem;

void prepare_output(const report::Layout& layout) {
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

void store(Solution& solution, const report::Layout& layout, const report::Style& /*style*/) {
    std::exception_ptr report_failure;
    fs::path record = layout.record();
    try {
        const auto folder = layout.report().parent_path();
        base::AtomicFile file(folder);
        file.append(report::render_report(solution, folder));
        solution.report = file.publish_near(layout.report());
        record.replace_filename(solution.report.stem().string() + record.extension().string());
    } catch (const Error&) {
        report_failure = std::current_exception();
    }

    // A record holds its own name, so each name that is tried needs its own text.
    solution.record = base::claim_name(record, [&](const fs::path& path) {
        base::AtomicFile file(path.parent_path());
        file.append(report::render_record(solution, path));
        return file.publish_as(path);
    });
    if (report_failure) {
        std::rethrow_exception(report_failure);
    }
}

} // namespace mathsolver::solver
