#pragma once

#include "faults/sweep.hpp"

namespace mathsolver::test {

/// Throws if there is none of that name. The names are in scenarios.cpp.
const Scenario& scenario(std::string_view name);

/// Sweeps each as a subcase, so that `--subcase=NAME` picks one.
void check_sweeps(Fault& fault, const std::vector<std::string>& names, int samples = INT_MAX);

} // namespace mathsolver::test
