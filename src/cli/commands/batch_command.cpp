#include "base/json.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "batch/outcome.hpp"
#include "batch/outputs.hpp"
#include "cli/commands/batch_view.hpp"
#include "cli/commands/commands.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

constexpr auto how_to_resume = "What is finished is on disk. Run the same command to go on.\n";
constexpr auto about_cut_off =
    "A reply that ran out of tokens is kept, and is not asked for again. Raise --max-tokens to "
    "solve all anew, or name problems with --only.\n";

std::string about_students_version(const std::filesystem::path& document) {
    return fmt::format("That is the students' version. Hand out {}, beside it, which stays when "
                       "the same command without --no-code makes the full one.\n",
                       batch::students_copy_of(document).filename().string());
}

std::string describe_problem(const Problem& problem, bool json) {
    if (json) {
        return base::write_json(json::object{{"id", problem.id},
                                             {"problem", problem.text},
                                             {"expected", base::or_null(problem.expected)}}) +
               "\n";
    }
    std::string text = problem.text + (problem.expected ? "\nExpected: " + *problem.expected : "");
    base::replace_all(text, "\n", "\n    ");
    return base::printable(fmt::format("{}: {}\n", problem.id, text));
}

Task<Exit> finished() {
    co_return Exit::success;
}

Task<Exit> dry_run(const BatchOptions& batch, const Arguments& arguments, Console& console) {
    // Held back, so that a bad line never leaves half a listing.
    std::string listing;
    std::size_t count = 0;
    const auto how = preview_batch(arguments.options, batch, [&](const Problem& problem) {
        listing += describe_problem(problem, arguments.json);
        ++count;
    });
    console.out.print_raw(listing);
    console.err.print(fmt::format("{} problem{}, read as {}. Nothing was sent.\n", count,
                                  count == 1 ? "" : "s", how));
    return finished();
}

Task<Exit> solve_all(BatchOptions batch, const Arguments& arguments, Console& console) {
    const Options& options = arguments.options;
    const Solver solver(co_await asio::this_coro::executor, options);
    announce_engine(solver, options, console.err);

    BatchView view(console, batch, arguments.json);
    std::size_t out_of_room = 0;
    const BatchObserver observer = [&](const BatchEvent& event) {
        const auto* result = std::get_if<BatchResult>(&event);
        out_of_room +=
            result != nullptr && result->cut_off && batch::is_done(result->solution) ? 1U : 0U;
        view.show(event);
    };
    BatchSummary summary;
    try {
        summary = co_await solve_batch(solver, batch, observer);
    } catch (const Error& error) {
        view.erase_bar();
        console.err.print(describe(error) + "\n", Style::bad);
        console.err.print(view.can_resume() ? how_to_resume : "");
        co_return exit_for(error);
    }
    view.show(summary);
    if (summary.stopped) {
        console.err.print("The run was stopped. " + describe(*summary.stopped) + "\n", Style::bad);
    }
    if (summary.conversion_error) {
        console.err.print_words(describe(*summary.conversion_error) +
                                    " The same command tries again, and solves nothing twice.\n",
                                Style::bad);
    }
    if (!options.code && !report::wants_handout(options) && !summary.document.empty()) {
        console.err.print_words(about_students_version(summary.document), Style::dim);
    }
    const std::size_t unfinished =
        summary.failed + summary.incomplete + (batch.only.empty() ? summary.missing : 0);
    if (unfinished == 0 && !summary.stopped) {
        co_return summary.conversion_error ? Exit::failure : Exit::success;
    }
    console.err.print_words(out_of_room > 0 ? about_cut_off : "");
    if (unfinished == out_of_room && !summary.stopped) {
        co_return Exit::failure;
    }
    console.err.print(batch.merge ? "Some results are not here. Run their shards, with the same "
                                    "settings as this command.\n"
                                  : how_to_resume);
    co_return Exit::failure;
}

} // namespace

Task<Exit> batch_command(const Arguments& arguments, Console& console) {
    if (arguments.operands.size() != 1) {
        throw Error(ErrorKind::invalid_input,
                    "Give one file of problems, as in: mathsolver batch sheet.md");
    }
    BatchOptions options = arguments.batch;
    options.file = arguments.operands[0];
    options.fields = arguments.fields;
    if (arguments.dry_run) {
        return dry_run(options, arguments, console);
    }
    // The usual soft limit of 1,024, or 256 on macOS, is only a default, and many jobs need more.
    base::raise_descriptor_limit(65'536);
    return solve_all(std::move(options), arguments, console);
}

} // namespace mathsolver::cli
