"""The mathematics of mathsolver: one grammar under the formula engine, check and grader."""
