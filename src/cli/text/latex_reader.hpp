#pragma once

#include "cli/text/grids.hpp"
#include "cli/text/latex_source.hpp"

namespace mathsolver::cli::math {

/// Reads one formula into atoms, by recursive descent.
class Reader {
public:
    explicit Reader(std::string_view latex) : source_(latex) {}

    Atoms formula();

private:
    // The structure: latex.cpp.
    static Atoms one(std::string text, Kind kind = Kind::letter);
    static Atoms stacked(Grid grid);
    Grid rows_until(std::string_view last);
    void skip_row_gap();
    Atoms sequence(std::string_view also_last = "");
    void add_term(Atoms& atoms);
    void add_scripts(Atoms& term);
    static void pair_bars(Atoms& atoms);
    Atoms argument();
    Atoms primary();
    Atoms optional_argument();

    // The commands: latex_commands.cpp.
    Atoms command(std::string_view name);
    std::optional<Atoms> layout_command(std::string_view name);
    Atoms other_command(std::string_view name);
    Atoms accented(std::string_view name, std::string_view mark);
    std::string bracket();
    Atoms delimiter(std::string_view side);
    Atoms environment(const std::string& open);
    std::string text();
    std::string formula_in_text(std::string_view last);
    std::string command_in_text(std::string_view token);
    static Atoms binomial(const Atoms& above, const Atoms& below);

    Source source_;
    int depth_ = 0;
    int letters_ = 0; ///< How many have just come with no space between them.
    bool too_deep_ = false;
};

} // namespace mathsolver::cli::math
