#pragma once

#include <mathsolver/options.hpp>
#include <mathsolver/solution.hpp>

#include <filesystem>

namespace mathsolver {

/// Renders a stored solution again, as `format`, `code` and `report_template` ask, and returns it
/// with the report's path. It needs no request and no Python, and replaces no file. The report goes
/// into the record's own output folder, unless `out` has been changed. See docs/formats.md.
///
/// Throws Error. It blocks, so call it outside the `io_context`.
Solution write_report(const std::filesystem::path& record, const Options& options);

} // namespace mathsolver
