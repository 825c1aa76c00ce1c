#pragma once

#include "base/async/task.hpp"
#include "base/os/descriptor.hpp"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::base {

struct Command {
    std::vector<std::string> arguments;   ///< The first is looked up in our PATH.
    std::vector<std::string> environment; ///< `NAME=value`. Nothing else is passed on.
    bool keep_errors = false; ///< Standard error joins standard output, or else is dropped.
    int executable = -1;      ///< An open file to run instead. The program has it as descriptor 3.
    int errors = -1;          ///< If not negative, standard error goes to this descriptor instead.
};

/// `NAME=value` for those of the names that are set in our own environment.
std::vector<std::string> inherit_variables(const std::vector<const char*>& names);

/// Starts a program that outlives us, in its own session and with none of our descriptors. The
/// caller must reap it. Zero if it cannot be started.
pid_t start_detached(const Command& command);

/// A program in a session of its own, which inherits no descriptor and no terminal.
/// Destroying this kills the program and its process group.
class ChildProcess {
public:
    /// Throws std::system_error if it cannot be started.
    ChildProcess(const asio::any_io_executor& executor, const Command& command);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// False if the program has closed its input.
    Task<bool> write(std::string_view bytes);
    void close_input();

    /// Writes one byte, with which the program receives a copy of `descriptor`. False as above.
    Task<bool> pass(char tag, const Descriptor& descriptor);

    /// The next line of output without its newline, or nothing at the end.
    /// Throws std::length_error if the line is longer than `limit`.
    Task<std::optional<std::string>> read_line(std::size_t limit);

    /// The exit status, or 128 plus the signal.
    Task<int> wait();
    [[nodiscard]] bool has_exited() const;
    void kill();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The same kind of program for a thread that may block. It reads a file that we have open.
class Filter {
public:
    /// Throws std::system_error if it cannot be started.
    Filter(const Command& command, int input);
    Filter(const Filter&) = delete;
    Filter& operator=(const Filter&) = delete;
    ~Filter();

    [[nodiscard]] int output() const { return output_.get(); }

private:
    Descriptor output_;
    pid_t pid_ = 0;
};

} // namespace mathsolver::base
