#pragma once

#include "base/os/platform.hpp"

#include <poll.h>

#include <span>
#include <string>
#include <vector>

// POSIX's calls, with what it takes to use them alike on every system.

namespace mathsolver::base {

/// As `uname` prints it: "Linux", or "Darwin" for macOS.
std::string system_name();

/// `NAME=value` for each of our variables.
std::vector<std::string> own_environment();

/// Raises the limit on open descriptors as far towards `wanted` as the system allows.
void raise_descriptor_limit(rlim_t wanted);

struct Pipe {
    Descriptor read_end;
    Descriptor write_end;
};

/// Both ends are non-blocking and close-on-exec. Throws std::system_error.
Pipe nonblocking_pipe();

struct PseudoTerminal {
    Descriptor master;
    Descriptor terminal;
};

/// Both ends are close-on-exec. Throws std::system_error.
PseudoTerminal open_pseudo_terminal();

/// `poll`, for descriptors that may be devices: that of macOS refuses /dev/tty.
int poll_devices(std::span<pollfd> watched, int milliseconds);

} // namespace mathsolver::base
