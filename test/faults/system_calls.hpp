#pragma once

#include <sys/types.h>

#include <functional>
#include <string_view>
#include <vector>

// The test program defines open, write and their like itself, and so stands between the library
// and the C library. The product has no hook for this.
namespace mathsolver::test {

/// A call that is about to be made, and two ways in which it really can fail.
struct SystemCall {
    std::string_view name; ///< Its kind, and after a space any special way of making it.
    int usual_error;
    int other_error;
};

/// Gives the `errno` value to fail the call with, or 0. It is asked from one thread at a time.
using Saboteur = std::function<int(const SystemCall&)>;

/// Replaces the saboteur, which may be empty. The test servers' calls are spared.
#ifdef __linux__
void sabotage_system_calls(Saboteur saboteur);
#else
inline void sabotage_system_calls(const Saboteur& /*saboteur*/) {} // No call is interposed there.
#endif

/// While it lasts, `uname` says Darwin and `poll` refuses devices, as on macOS.
struct PretendedMac {
    PretendedMac();
    PretendedMac(const PretendedMac&) = delete;
    PretendedMac& operator=(const PretendedMac&) = delete;
    ~PretendedMac();
};

/// Every process that the library has started since the last forget_spawned().
std::vector<pid_t> spawned();
void forget_spawned();

} // namespace mathsolver::test
