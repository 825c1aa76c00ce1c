#include "cli/commands.hpp"

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include <csignal>
#include <cstdio>

namespace mathsolver::cli {
namespace {

Task<Exit> start_command(const Arguments& arguments, Console& console) {
    if (arguments.command == "check") {
        return check_command(arguments, console);
    }
    if (arguments.command == "batch") {
        return batch_command(arguments, console);
    }
    if (arguments.command == "grade") {
        return grade_command(arguments, console);
    }
    if (arguments.command == "verify") {
        return verify_command(arguments, console);
    }
    if (arguments.command == "sandbox") {
        return sandbox_command(arguments, console);
    }
    if (arguments.command == "doctor") {
        return doctor_command(arguments, console);
    }
    return solve_command(arguments, console);
}

/// A signal cancels the command rather than stopping the `io_context`, so that it cleans up.
Exit run_until_done(Task<Exit> command) {
    asio::io_context io(1);
    asio::cancellation_signal cancel;
    asio::signal_set signals(io, SIGINT, SIGTERM);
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
        const Arguments arguments = read_arguments(std::move(words));
        if (arguments.message) {
            console.out.print(*arguments.message);
            return Exit::success;
        }
        return run_until_done(start_command(arguments, console));
    } catch (...) {
        const Error error = base::to_error(std::current_exception());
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

    cli::Console console;
    const cli::Exit status = cli::run({argv + 1, argv + argc}, console);
    if (!console.finish(status == cli::Exit::interrupted ? Seconds(0.1) : Seconds::max())) {
        std::ignore =
            std::fputs("Standard output could not be written. Is the disk full?\n", stderr);
        return static_cast<int>(cli::Exit::failure);
    }
    return static_cast<int>(status);
}
