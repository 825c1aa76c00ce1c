#pragma once

#include "support/files.hpp"

#include <sys/types.h>

#include <map>
#include <set>

namespace mathsolver::test {

/// What is wrong, a line for each thing.
using Complaints = std::vector<std::string>;

/// The parent of every process that can be seen.
std::map<pid_t, pid_t> parents_of_processes();

/// What this process holds: descriptors, threads and children. While there is a census it adopts
/// orphans, so that a grandchild cannot slip away.
class Census {
public:
    Census();
    Census(const Census&) = delete;
    Census& operator=(const Census&) = delete;
    ~Census();

    /// What has been gained since the last call, and does not go by itself within `seconds`.
    Complaints gains(double seconds);

private:
    std::set<std::string> held_;
};

// The only files that the scenarios make.
const std::string& whole_picture();
constexpr std::string_view whole_table = "x\n0\n2\n";

/// Drafts and half-written files in an output folder, and files that neither a record nor the
/// text `told` knows of.
Complaints flaws_in_output(const fs::path& out, std::string told);

} // namespace mathsolver::test
