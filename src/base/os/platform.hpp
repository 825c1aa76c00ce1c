#pragma once

#include "base/os/descriptor.hpp"

#include <spawn.h>
#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

// The calls that differ between systems. `linux.cpp` and `posix.cpp` each define them all, and the
// build takes one of the two. A result of type `int` is an `errno` value, or zero.

namespace mathsolver::base {

/// Which of the two was taken.
bool uses_linux_calls();

/// A new file in `folder` that has no name. Not open if the system cannot make one there.
Descriptor create_unnamed(const std::filesystem::path& folder);

/// Names a file from `create_unnamed`. It replaces nothing.
int link_unnamed(const Descriptor& file, const std::filesystem::path& path);

/// A rename that replaces nothing. Not every system or file system has one.
int rename_if_free(const std::filesystem::path& from, const std::filesystem::path& to);

/// Blocks. What was written reaches the disk before anything that is written later.
int sync_data(const Descriptor& file);

/// Does not block: nothing, unless all the bytes are known to be in the page cache.
std::optional<std::string> read_if_cached(const Descriptor& file, std::uint64_t offset,
                                          std::size_t size);

timespec modification_time(const struct stat& status);

/// The read end and the write end. Both are close-on-exec.
int make_pipe(std::array<Descriptor, 2>& ends);

/// Both are close-on-exec. Asio's writes to the first never raise SIGPIPE.
int make_socket_pair(std::array<Descriptor, 2>& ends);

/// Keeps our descriptors from `first` up from a child. Call it last, after setting the flags.
int close_descriptors_from(int first, posix_spawn_file_actions_t& actions,
                           posix_spawnattr_t& attributes);

/// Becomes readable when the child exits. Not open if the system has no such thing.
Descriptor watch_exit(pid_t child);

/// The path of the running executable. Empty if it is not known.
std::filesystem::path own_executable();

/// The calling thread keeps its share of a core, but no longer preempts others when it wakes.
/// Does nothing if the system refuses.
void stop_preempting_others();

} // namespace mathsolver::base
