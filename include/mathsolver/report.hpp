#pragma once

#include <mathsolver/events.hpp>
#include <mathsolver/options.hpp>
#include <mathsolver/solution.hpp>

#include <boost/asio/awaitable.hpp>

#include <filesystem>

namespace mathsolver {

/// Renders a stored solution again, as `format`, `code`, `answers_only` and `report_template` ask,
/// and returns it with the report's path. It needs no request, and replaces no file. `md` and
/// `html` need no Python. The report goes into the record's own output folder, unless `out` has
/// been changed. See docs/formats.md.
///
/// Throws Error. It blocks, so call it outside the `io_context`.
Solution write_report(const std::filesystem::path& record, const Options& options);

/// The same as a coroutine, which never blocks and can be cancelled. The observer may be empty. It
/// gets a Notice for each warning, such as of a formula that is shown as its source.
boost::asio::awaitable<Solution> export_report(std::filesystem::path record, Options options,
                                               Observer observer);

} // namespace mathsolver
