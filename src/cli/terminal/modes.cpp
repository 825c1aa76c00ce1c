#include "cli/terminal/modes.hpp"

#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <tuple>

namespace mathsolver::cli {
namespace {

constexpr std::array handled_signals{SIGTSTP, SIGCONT, SIGWINCH, SIGQUIT, SIGABRT, SIGSEGV,
                                     SIGBUS,  SIGFPE,  SIGILL,   SIGUSR1, SIGUSR2, SIGALRM};

// Signal handlers use these, and call only what is safe there.
termios original_modes;
termios our_modes;
bool brackets_pastes = false;
std::atomic<int> wake_descriptor = -1;
std::atomic<bool> modes_wanted = false;
std::atomic<bool> modes_applied = false;
std::atomic<int> continuations = 0;
std::array<struct sigaction, NSIG> earlier_actions;

struct sigaction& earlier_action(int signal) {
    return earlier_actions[static_cast<std::size_t>(signal)];
}

void set_modes(const termios& modes, std::string_view paste_switch) {
    ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    if (brackets_pastes) {
        std::ignore = ::write(STDERR_FILENO, paste_switch.data(), paste_switch.size());
    }
}

void apply_modes() {
    if (modes_wanted && TerminalModes::in_foreground()) {
        modes_applied = true;
        set_modes(our_modes, "\x1b[?2004h");
    }
}

void restore_modes() {
    if (modes_applied.exchange(false)) {
        set_modes(original_modes, "\x1b[?2004l");
    }
}

/// Lets the signal do what it would have done without us, which may be to end the process.
void pass_on(int signal) {
    struct sigaction ours{};
    ::sigaction(signal, &earlier_action(signal), &ours);
    // A signal is blocked while its handler runs. ThreadSanitizer does not honour SA_NODEFER.
    sigset_t only_this;
    sigemptyset(&only_this);
    sigaddset(&only_this, signal);
    ::pthread_sigmask(SIG_UNBLOCK, &only_this, nullptr);
    std::ignore = ::raise(signal);
    ::sigaction(signal, &ours, nullptr);
}

void on_signal(int signal) {
    const int saved_errno = errno;
    if (signal == SIGCONT) {
        TerminalModes::regain();
    } else if (signal != SIGWINCH) {
        restore_modes();
        pass_on(signal);
        apply_modes();
    }
    std::ignore = ::write(wake_descriptor, "", 1);
    errno = saved_errno;
}

} // namespace

TerminalModes::TerminalModes(Use use, int wake) {
    // In the background, this stops us until we have the terminal, and its modes are not a shell's.
    if (use == Use::editing) {
        ::tcdrain(STDIN_FILENO);
    }
    modes_wanted = in_foreground() && ::tcgetattr(STDIN_FILENO, &original_modes) == 0;
    our_modes = original_modes;
    our_modes.c_lflag &= ~tcflag_t{ECHO | ECHONL};
    brackets_pastes = use == Use::editing;
    if (use == Use::editing) {
        our_modes.c_lflag = (our_modes.c_lflag & ~tcflag_t{ICANON | IEXTEN}) | NOFLSH;
        our_modes.c_iflag &= ~tcflag_t{ICRNL | INLCR | IGNCR | ISTRIP | IXON};
        // As a key, Ctrl-C keeps its place among the others.
        our_modes.c_cc[VINTR] = _POSIX_VDISABLE;
        our_modes.c_cc[VMIN] = 0;
        our_modes.c_cc[VTIME] = 0;
    }
    wake_descriptor = wake;

    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    for (const int signal : handled_signals) {
        ::sigaction(signal, nullptr, &earlier_action(signal));
        if (earlier_action(signal).sa_handler != SIG_IGN) {
            ::sigaction(signal, &action, nullptr);
        }
    }
    apply_modes();
}

TerminalModes::~TerminalModes() {
    modes_wanted = false;
    restore_modes();
    for (const int signal : handled_signals) {
        ::sigaction(signal, &earlier_action(signal), nullptr);
    }
    wake_descriptor = -1;
}

bool TerminalModes::in_foreground() {
    const pid_t owner = ::tcgetpgrp(STDIN_FILENO);
    return owner <= 0 || owner == ::getpgrp();
}

void TerminalModes::regain() {
    apply_modes();
    ++continuations;
}

int TerminalModes::times_continued() {
    return continuations;
}

} // namespace mathsolver::cli
