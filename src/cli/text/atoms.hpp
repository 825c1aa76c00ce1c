#pragma once

#include "cli/text/symbols.hpp"

#include <string>
#include <vector>

// Puts the pieces of a formula together, with the spaces and brackets that one line needs.
namespace mathsolver::cli::math {

using Rows = std::vector<std::string>;

struct Atom {
    std::string text;
    Kind kind = Kind::letter;
    bool has_power = false;
    bool ends_open = false; ///< As `e^π` does: a factor straight after would seem part of it.
    Rows rows;              ///< Its form on several lines, if it has one.
};

using Atoms = std::vector<Atom>;

std::string on_one_line(const Atoms& atoms);
Rows on_lines(const Atoms& atoms);

/// One factor: in brackets, unless it is one already.
Atom as_factor(Atoms atoms);

Atom fraction(const Atoms& above, const Atoms& below);
Atom root(const Atoms& degree, const Atoms& radicand);
void add_subscript(Atom& base, const Atoms& script);
void add_superscript(Atom& base, const Atoms& script);

} // namespace mathsolver::cli::math
