#pragma once

#include "cli/text/atoms.hpp"

// Formulas in rows and columns. Each also has a form on one line.
namespace mathsolver::cli::math {

using Grid = std::vector<std::vector<Atoms>>;

Atom matrix(const Grid& grid, std::string_view open, std::string_view close);
Atom cases(const Grid& grid);

/// Equations one below another, whose columns are set right and left in turn.
Atom aligned(const Grid& grid);

} // namespace mathsolver::cli::math
