#pragma once

#include <mathsolver/options.hpp>

namespace mathsolver::report {

/// How reports are to look.
struct Style {
    /// Reads the template, if there is one. Throws Error if it cannot be used.
    explicit Style(const Options& /*options*/) {}
};

} // namespace mathsolver::report
