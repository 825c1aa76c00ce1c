#include "base/os/child_process.hpp"

#include "base/os/platform.hpp"

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>

namespace mathsolver::base {
namespace {

/// A shortage is no fault of the program's, so the caller's remedy for that would mislead.
[[noreturn]] void cannot_start(int code) {
    if (code == EMFILE || code == ENFILE || code == ENOMEM || code == EAGAIN) {
        throw to_error(std::make_exception_ptr(std::system_error(code, std::generic_category())));
    }
    throw std::system_error(code, std::generic_category());
}

void require_no_error(int code) {
    if (code != 0) {
        cannot_start(code);
    }
}

/// Hands `descriptor` to one of Asio's objects, which does not close what it fails to take.
/// Returns the `errno` value.
template <typename Owner, typename... Protocol>
int hand_over(Descriptor descriptor, Owner& owner, const Protocol&... protocol) {
    boost::system::error_code error;
    owner.assign(protocol..., descriptor.get(), error); // NOLINT(bugprone-unused-return-value)
    if (!error) {
        descriptor.release();
    }
    return error.value();
}

void throw_if_cancelled(const boost::system::error_code& error) {
    if (error == asio::error::operation_aborted) {
        throw boost::system::system_error(error);
    }
}

/// Does not block. Returns the `errno` value.
int send_descriptor(int socket, char tag, int descriptor) {
    alignas(cmsghdr) std::array<char, 64> control{};
    iovec byte{&tag, 1};
    msghdr message{};
    message.msg_iov = &byte;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = CMSG_SPACE(sizeof descriptor);
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof descriptor);
    std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    return ::sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 ? errno : 0;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (auto& string : strings) {
        pointers.push_back(string.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// A negative `source` stands for /dev/null.
void redirect(posix_spawn_file_actions_t& actions, int source, int target) {
    if (source >= 0) {
        posix_spawn_file_actions_adddup2(&actions, source, target);
    } else {
        posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    }
}

pid_t spawn(Command command, int input, int output) {
    const auto arguments = c_strings(command.arguments);
    const auto environment = c_strings(command.environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(actions, input, STDIN_FILENO);
    redirect(actions, output, STDOUT_FILENO);
    const bool joins = command.errors < 0 && command.keep_errors;
    redirect(actions, joins ? STDOUT_FILENO : command.errors, STDERR_FILENO);
    const char* program = arguments[0];
    int first_closed = STDERR_FILENO + 1;
    if (command.executable >= 0) {
        redirect(actions, command.executable, first_closed++);
        program = "/proc/self/fd/3"; // Only the interpreter asks for this, and only on Linux.
    }

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t pid = 0;
    // The embedding program's sockets need not be close-on-exec.
    int error = close_descriptors_from(first_closed, actions, attributes);
    if (error == 0) {
        error = posix_spawnp(&pid, program, &actions, &attributes, arguments.data(),
                             environment.data());
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    require_no_error(error);
    return pid;
}

} // namespace

std::vector<std::string> inherit_variables(const std::vector<const char*>& names) {
    std::vector<std::string> variables;
    for (const char* name : names) {
        if (const char* value = std::getenv(name)) {
            variables.push_back(std::string(name) + "=" + value);
        }
    }
    return variables;
}

pid_t start_detached(const Command& command) {
    try {
        return spawn(command, -1, -1);
    } catch (const std::runtime_error&) {
        return 0;
    }
}

struct ChildProcess::State {
    explicit State(const asio::any_io_executor& executor)
        : input(executor), output(executor), exit(executor) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        kill();
        reap();
    }

    void kill() const {
        // Once reaped, the number may be somebody else's.
        if (pid > 0) {
            ::kill(-pid, SIGKILL);
        }
    }

    void reap() {
        if (pid <= 0) {
            return;
        }
        int raw = 0;
        while (::waitpid(pid, &raw, 0) < 0 && errno == EINTR) {
        }
        pid = 0;
        status = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    }

    // A socket rather than a pipe, because writing to a dead child must not raise SIGPIPE.
    asio::local::stream_protocol::socket input;
    asio::posix::stream_descriptor output;
    asio::posix::stream_descriptor exit;
    std::string unread;
    pid_t pid = 0;
    int status = 0;
};

ChildProcess::ChildProcess(const asio::any_io_executor& executor, const Command& command)
    : state_(std::make_unique<State>(executor)) {
    std::array<Descriptor, 2> input;
    require_no_error(make_socket_pair(input));
    require_no_error(hand_over(std::move(input[0]), state_->input, asio::local::stream_protocol()));
    std::array<Descriptor, 2> output;
    require_no_error(make_pipe(output));
    require_no_error(hand_over(std::move(output[0]), state_->output));

    state_->pid = spawn(command, input[1].get(), output[1].get());
    // Without it, wait() polls.
    if (Descriptor exit = watch_exit(state_->pid); exit.is_open()) {
        hand_over(std::move(exit), state_->exit);
    }
}

ChildProcess::~ChildProcess() = default;

Task<bool> ChildProcess::write(std::string_view bytes) {
    boost::system::error_code error;
    while (!bytes.empty() && !error) {
        const auto written = co_await state_->input.async_write_some(
            asio::buffer(bytes), asio::redirect_error(asio::use_awaitable, error));
        bytes.remove_prefix(written);
    }
    throw_if_cancelled(error);
    co_return !error;
}

Task<bool> ChildProcess::pass(char tag, const Descriptor& descriptor) {
    int error = send_descriptor(state_->input.native_handle(), tag, descriptor.get());
    while (error == EAGAIN) {
        co_await state_->input.async_wait(asio::socket_base::wait_write, asio::use_awaitable);
        error = send_descriptor(state_->input.native_handle(), tag, descriptor.get());
    }
    co_return error == 0;
}

void ChildProcess::close_input() {
    state_->input.close();
}

Task<std::optional<std::string>> ChildProcess::read_line(std::size_t limit) {
    std::string& unread = state_->unread;
    std::vector<char> piece(std::size_t{64} << 10);
    std::size_t end = unread.find('\n');
    while (end == std::string::npos && unread.size() <= limit) {
        boost::system::error_code error;
        const auto count = co_await state_->output.async_read_some(
            asio::buffer(piece), asio::redirect_error(asio::use_awaitable, error));
        throw_if_cancelled(error);
        if (error) {
            co_return std::nullopt;
        }
        unread.append(piece.data(), count);
        end = unread.find('\n', unread.size() - count);
    }
    if (end > limit) {
        throw std::length_error("a line of output is too long");
    }
    std::string line = unread.substr(0, end);
    unread.erase(0, end + 1);
    co_return line;
}

Task<int> ChildProcess::wait() {
    const Seconds poll_interval(0.01);
    while (!has_exited()) {
        if (state_->exit.is_open()) {
            co_await state_->exit.async_wait(asio::posix::descriptor_base::wait_read,
                                             asio::use_awaitable);
        } else {
            co_await sleep_for(poll_interval);
        }
    }
    state_->kill(); // Whatever it left running in its group.
    state_->reap();
    co_return state_->status;
}

bool ChildProcess::has_exited() const {
    if (state_->pid <= 0) {
        return true;
    }
    siginfo_t info{};
    const auto id = static_cast<id_t>(state_->pid);
    return ::waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void ChildProcess::kill() {
    state_->kill();
}

Filter::Filter(const Command& command, int input) {
    std::array<Descriptor, 2> ends;
    require_no_error(make_pipe(ends));
    output_ = std::move(ends[0]);
    pid_ = spawn(command, input, ends[1].get());
}

Filter::~Filter() {
    ::kill(-pid_, SIGKILL);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

} // namespace mathsolver::base
