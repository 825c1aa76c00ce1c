#include "cli/text/grids.hpp"

#include "base/text.hpp"
#include "cli/text/cells.hpp"

#include <algorithm>
#include <array>

namespace mathsolver::cli::math {
namespace {

// Padding multiplies rows by widths, so a grid beyond any screen stays on one line.
constexpr std::size_t most_rows = 60;

enum class Setting { left, right, alternate };

std::string flattened(const Grid& grid, std::string_view between_cells) {
    std::string text;
    for (const auto& row : grid) {
        std::string line;
        for (const Atoms& cell : row) {
            const bool is_separated = line.empty() || cell.empty();
            line.append(is_separated ? "" : (line.ends_with(',') ? " " : between_cells))
                .append(on_one_line(cell));
        }
        text.append(text.empty() ? "" : "; ").append(line);
    }
    return text;
}

Rows tabulated(const Grid& grid, Setting setting) {
    if (grid.size() > most_rows) {
        return {};
    }
    std::vector<Rows> cells;
    std::vector<std::size_t> widths;
    for (const auto& row : grid) {
        widths.resize(std::max(widths.size(), row.size()));
        auto& texts = cells.emplace_back();
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], width_of(texts.emplace_back(on_one_line(row[i]))));
        }
    }
    Rows lines;
    for (auto& texts : cells) {
        texts.resize(widths.size());
        auto& line = lines.emplace_back();
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const bool alternates = setting == Setting::alternate;
            const bool to_right =
                setting == Setting::right || (alternates && i % 2 == 0 && texts.size() > 1);
            const std::string padding(widths[i] - width_of(texts[i]), ' ');
            line += line.empty() ? "" : (alternates && i % 2 == 1 ? " " : "  ");
            line += to_right ? padding + texts[i] : texts[i] + padding;
        }
    }
    return lines;
}

/// The piece of a tall bracket for one of its rows.
std::string_view piece_of(std::string_view bracket, std::size_t row, std::size_t height) {
    using Pieces = std::array<std::string_view, 4>;
    for (const Pieces& pieces :
         {Pieces{"(", "⎛", "⎜", "⎝"}, Pieces{")", "⎞", "⎟", "⎠"}, Pieces{"[", "⎡", "⎢", "⎣"},
          Pieces{"]", "⎤", "⎥", "⎦"}, Pieces{"{", "⎧", "⎨", "⎩"}, Pieces{"}", "⎫", "⎬", "⎭"},
          Pieces{"|", "│", "│", "│"}}) {
        if (pieces[0] == bracket && height > 1) {
            return pieces.at(row == 0 ? 1 : (row + 1 == height ? 3 : 2));
        }
    }
    return bracket;
}

Rows enclosed(Rows lines, std::string_view open, std::string_view close) {
    for (std::size_t row = 0; row < lines.size(); ++row) {
        lines[row].insert(0, std::string(piece_of(open, row, lines.size())) +
                                 (open.empty() ? "" : " "));
        lines[row].append(close.empty() ? "" : " ").append(piece_of(close, row, lines.size()));
    }
    return lines;
}

} // namespace

Atom matrix(const Grid& grid, std::string_view open, std::string_view close) {
    const bool is_bare = open.empty() && close.empty();
    Atom atom{std::string(is_bare ? "[" : open) + flattened(grid, ", ") +
              std::string(is_bare ? "]" : close)};
    atom.rows = enclosed(tabulated(grid, Setting::right), open, close);
    return atom;
}

Atom cases(const Grid& grid) {
    Atom atom{"{" + flattened(grid, ", ") + "}"};
    atom.rows = enclosed(tabulated(grid, Setting::left), "{", "");
    return atom;
}

Atom aligned(const Grid& grid) {
    Atom atom{flattened(grid, " ")};
    const auto holds_matrix = [](const std::vector<Atoms>& row) {
        return std::ranges::any_of(row, [](const Atoms& cell) {
            return std::ranges::any_of(cell, [](const Atom& one) { return !one.rows.empty(); });
        });
    };
    if (std::ranges::none_of(grid, holds_matrix) || grid.size() > most_rows) {
        atom.rows = tabulated(grid, Setting::alternate);
        return atom;
    }
    for (const auto& row : grid) {
        Atoms whole;
        for (const Atoms& cell : row) {
            whole.insert(whole.end(), cell.begin(), cell.end());
        }
        const Rows lines = on_lines(whole);
        atom.rows.resize(atom.rows.size() + (atom.rows.empty() ? 0 : 1));
        atom.rows.insert(atom.rows.end(), lines.begin(), lines.end());
    }
    return atom;
}

} // namespace mathsolver::cli::math
