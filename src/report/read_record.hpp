#pragma once

#include <mathsolver/solution.hpp>

#include <filesystem>

namespace mathsolver::report {

/// The problem, the runs and the messages of a stored solution. Blocks.
/// Throws Error with ErrorKind::invalid_input if the file is not a record that we can read.
Solution read_record(const std::filesystem::path& file);

} // namespace mathsolver::report
