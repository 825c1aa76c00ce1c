#include "cli/commands/commands.hpp"
#include "cli/commands/python_setup.hpp"
#include "mcp/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace mathsolver::cli {
namespace {

/// A host starts us with its own environment, in a folder of its choice. So only a flag may make us
/// spend money or write files.
Options options_for_host(const Arguments& arguments) {
    Options options = arguments.options;
    const bool names_model = arguments.flags.contains("--model");
    const bool wants_model =
        arguments.flags.contains("--provider") ||
        (arguments.flags.contains("--engine") && options.engine == EngineKind::model);
    if (wants_model && !names_model) {
        throw Error(ErrorKind::invalid_input,
                    "mcp asks a model only if --model names one. Add --model ID.");
    }
    const bool has_model = names_model && options.engine != EngineKind::formula;
    options.engine = has_model ? EngineKind::model : EngineKind::formula;
    if (options.second_opinion == "auto") {
        options.second_opinion = "on";
    }
    options.store = arguments.flags.contains("--out");
    if (options.store) {
        // The host's model does not know which folder we are in.
        options.out = std::filesystem::absolute(options.out);
    } else {
        options.format = "md";
    }
    return options;
}

Task<Exit> no_further_work() {
    co_return Exit::success;
}

Task<> without_status(Task<Exit> task) {
    co_await std::move(task);
}

Task<Exit> serve_host(Options options, std::size_t jobs, Task<Exit> set_up, Console& console) {
    mcp::ToolRunner tools(co_await asio::this_coro::executor, options, jobs);
    console.err.print_words(
        fmt::format("mathsolver serves MCP on standard input and output. {} {}\n",
                    options.engine == EngineKind::model ? "Questions go to " + options.model + "."
                                                        : "No model is asked.",
                    options.store ? "Reports go to " + options.out.string() : "Nothing is stored."),
        Style::dim);
    co_await mcp::serve(tools, without_status(std::move(set_up)), STDIN_FILENO, STDOUT_FILENO);
    co_return Exit::success;
}

} // namespace

Task<Exit> mcp_command(const Arguments& arguments, Console& console) {
    if (!arguments.operands.empty()) {
        throw Error(ErrorKind::invalid_input, "mcp takes no question: its client sends them. See "
                                              "mathsolver --help.");
    }
    // The next descriptor that we opened would take the place of a closed one.
    if (::fcntl(STDIN_FILENO, F_GETFD) < 0 || ::fcntl(STDOUT_FILENO, F_GETFD) < 0) {
        throw Error(ErrorKind::invalid_input,
                    "Standard input or output is closed. Have an MCP host start this command.");
    }
    const Options options = options_for_host(arguments);

    // The tools need of Python what a solve with its check does.
    Arguments as_solve = arguments;
    as_solve.command = "solve";
    as_solve.options = options;
    as_solve.options.check = true;
    const int jobs = arguments.batch.jobs > 0 ? arguments.batch.jobs : 8;
    return serve_host(options, static_cast<std::size_t>(jobs),
                      with_python(no_further_work(), as_solve, console), console);
}

} // namespace mathsolver::cli
