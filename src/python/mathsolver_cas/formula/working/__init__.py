"""Working that a student can follow, for results that the solvers have found."""
