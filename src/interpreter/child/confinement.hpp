#pragma once

#include <cstddef>
#include <string>

namespace mathsolver::interpreter {

/// Leaves this process able to read its input, write its output and manage its memory, and
/// nothing else. Returns what prevented that, or nothing.
std::string confine(std::size_t address_space);

} // namespace mathsolver::interpreter
