#include "cli/commands/commands.hpp"
#include "cli/commands/python_setup.hpp"

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <openssl/crypto.h>

#include <csignal>
#include <cstdio>
#include <map>

namespace mathsolver::cli {
namespace {

Task<Exit> start_command(const Arguments& arguments, Console& console) {
    using Command = Task<Exit> (*)(const Arguments&, Console&);
    static const std::map<std::string_view, Command> by_name{
        {"prompt", prompt_command},   {"solve", solve_command},     {"batch", batch_command},
        {"check", check_command},     {"grade", grade_command},     {"verify", verify_command},
        {"report", report_command},   {"sandbox", sandbox_command}, {"doctor", doctor_command},
        {"compare", compare_command}, {"mcp", mcp_command}};
    return with_python(by_name.at(arguments.command)(arguments, console), arguments, console);
}

/// A signal cancels the command rather than stopping the `io_context`, so that it cleans up.
Exit run_until_done(Task<Exit> command, bool handles_interrupts) {
    asio::io_context io(1);
    asio::cancellation_signal cancel;
    asio::signal_set signals(io, SIGTERM);
    if (!handles_interrupts) {
        signals.add(SIGINT);
    }
    // Under nohup a hang-up is ignored, and must stay so.
    if (struct sigaction hang_up{};
        ::sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        signals.add(SIGHUP);
    }

    Exit status = Exit::failure;
    std::exception_ptr failure;
    const auto on_finished = [&](const std::exception_ptr& exception, Exit result) {
        failure = exception;
        status = result;
        signals.cancel();
    };
    asio::co_spawn(io, std::move(command),
                   asio::bind_cancellation_slot(cancel.slot(), on_finished));
    signals.async_wait([&](const boost::system::error_code& finished, int /*signal*/) {
        if (!finished) {
            cancel.emit(asio::cancellation_type::terminal);
        }
    });
    io.run();
    if (failure) {
        std::rethrow_exception(failure);
    }
    return status;
}

Exit run(std::vector<std::string> words, Console& console) {
    try {
        Arguments arguments = read_arguments(std::move(words));
        if (arguments.message) {
            console.out.print(*arguments.message);
            return Exit::success;
        }
        if (arguments.verbose) {
            arguments.options.trace = [&console](const std::string& line) {
                console.err.print_aside(line, Style::dim);
            };
        }
        arguments.batch.reading.python = arguments.options.python;
        arguments.batch.reading.on_warning = [&console](const std::string& text) {
            console.err.print("⚠ " + text + "\n", Style::warning);
        };
        // A command reads its file as it starts, so this comes first.
        if (const auto module = module_to_fetch(arguments); !module.empty()) {
            run_until_done(fetch_module(module, arguments.options, console.err), false);
        }
        return run_until_done(start_command(arguments, console), is_interactive(arguments));
    } catch (...) {
        const Error error = base::to_error(std::current_exception());
        console.err.end_line();
        console.err.print(describe(error) + "\n", Style::bad);
        return exit_for(error);
    }
}

} // namespace
} // namespace mathsolver::cli

int main(int argc, char** argv) {
    using namespace mathsolver;
    // A closed pipe and a limit on file size then fail one write, not the process.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);

    // Taking OpenSSL's tables apart at exit costs a twentieth of a short run.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

    cli::Console console;
    const cli::Exit status = cli::run({argv + 1, argv + argc}, console);
    // After Ctrl-C we do not wait for a pipe that nobody reads; a terminal is only slow.
    const Seconds hurry(console.out.is_terminal() ? 2 : 0.1);
    if (!console.finish(status == cli::Exit::interrupted ? hurry : Seconds::max())) {
        std::ignore =
            std::fputs("Standard output could not be written. Is the disk full?\n", stderr);
        return static_cast<int>(cli::Exit::failure);
    }
    return static_cast<int>(status);
}
