#include "base/text.hpp"
#include "input/fields.hpp"
#include "input/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mathsolver::input {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr std::size_t lines_searched = 30;

struct Header {
    std::size_t offset = 0;
    char separator = ',';
    std::size_t known_names = 0;
};

bool is_known(std::string_view name, const Names& known) {
    return std::ranges::any_of(known, [&](const auto& other) { return same_name(name, other); });
}

/// Separators inside the quotes are masked, so that they separate nothing.
std::string without_quotes(std::string_view line, bool& in_quotes) {
    std::string text;
    for (const char c : line) {
        if (c == '"') {
            in_quotes = !in_quotes;
        } else {
            text += in_quotes && base::is_one_of(c, separators) ? '?' : c;
        }
    }
    return text;
}

Header best_header(std::string_view start, const Names& known) {
    auto lines = base::split(start, '\n');
    lines.resize(std::min(lines.size(), lines_searched));
    Header best;
    bool in_quotes = false;
    for (const auto line : lines) {
        // A problem in the first rows may itself hold a table, with names that we know.
        const bool continues_cell = in_quotes && best.known_names > 0;
        in_quotes = continues_cell;
        const std::string unquoted = without_quotes(line, in_quotes);
        if (continues_cell) {
            continue;
        }
        for (const char separator : separators) {
            const auto count = static_cast<std::size_t>(
                std::ranges::count_if(base::split(unquoted, separator),
                                      [&](auto cell) { return is_known(cell, known); }));
            if (count > best.known_names) {
                best = {static_cast<std::size_t>(line.data() - start.data()), separator, count};
            }
        }
    }
    return best;
}

/// Shows ever more of the start. A pipe's writer may be waiting for the answer to its first row.
void sample_until(TextSource& source, const std::function<bool(std::string_view)>& is_enough) {
    constexpr std::size_t sample = std::size_t{64} << 10;
    auto start = source.peek_arrived(sample);
    while (!is_enough(start) && start.size() < sample) {
        const std::size_t seen = start.size();
        source.peek(seen + 1);
        start = source.peek_arrived(sample);
        if (start.size() == seen) {
            break;
        }
    }
}

Header find_header(TextSource& source, const Names& known) {
    Header best;
    sample_until(source, [&](std::string_view start) {
        best = best_header(start, known);
        return best.known_names > 1;
    });
    if (best.known_names == 0) {
        source.fail(0, fmt::format("no line near the top names the columns. Add a header with "
                                   "names such as {}",
                                   fmt::join(known.begin(), known.begin() + 2, " and ")));
    }
    return best;
}

/// Gives the characters of one row, up to its limit.
class RowSource {
public:
    explicit RowSource(TextSource& source) : source_(source), line_(source.line()) {}

    std::optional<char> get() {
        if (size_++ > max_row_size) {
            source_.fail(line_, "the row that starts here is larger than 256 MiB. Check that its "
                                "quotes are closed");
        }
        return source_.get();
    }

private:
    TextSource& source_;
    std::size_t line_;
    std::size_t size_ = 0;
};

std::string read_quoted(TextSource& source, RowSource& row) {
    const std::size_t line = source.line();
    std::string cell;
    for (auto c = row.get(); c; c = row.get()) {
        if (*c == '"') {
            if (!source.peek(1).starts_with('"')) {
                return cell;
            }
            source.skip(1);
        }
        cell += *c;
    }
    source.fail(line,
                "a quote opens here and never closes. Close it, and double the quotes inside");
}

Cells read_cells(TextSource& source, char separator) {
    Cells cells(1);
    bool after_quotes = false;
    RowSource row(source);
    for (auto c = row.get(); c && *c != '\n'; c = row.get()) {
        if (*c == separator) {
            if (cells.size() == max_columns) {
                source.fail(source.line(), "there are more than 20,000 columns. Leave out those "
                                           "that are not needed");
            }
            cells.emplace_back();
            after_quotes = false;
        } else if (after_quotes && *c != ' ') {
            source.fail(source.line(), "text follows a closing quote. Quote the whole cell, and "
                                       "double the quotes inside it");
        } else if (*c == '"' && cells.back().empty()) {
            cells.back() = read_quoted(source, row);
            after_quotes = true;
        } else if (!cells.back().empty() || !base::is_space(*c)) {
            cells.back() += *c;
        }
    }
    for (auto& cell : cells) {
        cell = std::string(base::trim(cell));
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

/// As around a table that was copied from a chat.
bool is_code_fence(const Cells& cells) {
    const std::string_view text = cells.front();
    return cells.size() == 1 && (text.starts_with("```") || text.starts_with("~~~")) &&
           std::ranges::all_of(text.substr(base::run_length(text, 0, text[0])), base::is_letter);
}

/// Empty for an empty row, a code fence, and the header again.
Cells read_line(TextSource& source, const Cells& names, char separator) {
    const std::size_t line = source.line();
    Cells cells = read_cells(source, separator);
    if (cells.empty() || cells == names || is_code_fence(cells)) {
        return {};
    }
    if (cells.size() > names.size()) {
        source.fail(line, fmt::format("there are {} cells, but the header has {}. Put "
                                      "quotes around a cell that holds the separator",
                                      cells.size(), names.size()));
    }
    cells.resize(names.size());
    return cells;
}

struct WidestHeader {
    Header place;
    std::size_t width = 0;
    bool is_wanted = false;
};

WidestHeader widest_header(std::string_view start, const Names& known,
                           const std::function<bool(const Cells&)>& is_wanted) {
    WidestHeader best;
    std::size_t offset = 0;
    for (std::size_t count = 0; count < lines_searched && offset < start.size(); ++count) {
        // A question in a header may take several lines.
        std::string unquoted;
        std::size_t end = offset;
        bool in_quotes = false;
        do {
            const auto line = start.substr(end, start.find('\n', end) - end);
            unquoted += without_quotes(line, in_quotes);
            end += line.size() + 1;
        } while (in_quotes && end < start.size());
        for (const char separator : separators) {
            Cells cells;
            for (const auto cell : base::split(unquoted, separator)) {
                if (!base::trim(cell).empty()) {
                    cells.emplace_back(base::trim(cell));
                }
            }
            if (cells.size() <= best.width) {
                continue;
            }
            const bool wanted = is_wanted(cells);
            const auto is_named = [&](const auto& cell) { return is_known(cell, known); };
            if (wanted || std::ranges::count_if(cells, is_named) > 1) {
                best = {{offset, separator, 0}, cells.size(), wanted};
            }
        }
        offset = end;
    }
    return best;
}

} // namespace

void refuse_decimal_comma(const TextSource& source, std::string_view cell, std::size_t line) {
    const auto parts = base::split(cell.substr(cell.starts_with('-') ? 1 : 0), ',');
    if (parts.size() == 2 && std::ranges::all_of(parts, [](auto part) {
            return !part.empty() && std::ranges::all_of(part, base::is_digit);
        })) {
        source.fail(line, fmt::format("\"{}\" may be a decimal or a list. Write a decimal with a "
                                      "point, or a list with a space after the comma",
                                      base::excerpt(cell, 40)));
    }
}

std::optional<Grid> read_grid(TextSource& source, const Names& known,
                              const std::function<bool(const Cells&)>& is_wanted) {
    WidestHeader best;
    sample_until(source, [&](std::string_view start) {
        best = widest_header(start, known, is_wanted);
        return best.width > 0;
    });
    if (!best.is_wanted) {
        return std::nullopt;
    }
    source.skip(best.place.offset);
    Grid grid;
    grid.separator = best.place.separator;
    grid.header = read_cells(source, grid.separator);
    while (!source.peek(1).empty()) {
        const std::size_t number = source.line();
        if (Cells cells = read_line(source, grid.header, grid.separator); !cells.empty()) {
            source.count_entry(number, cells.size() * sizeof(std::string));
            grid.lines.push_back({number, std::move(cells)});
        }
    }
    return grid;
}

void read_table_rows(TextSource& source, const Names& known, const RowHandler& on_row) {
    const Header header = find_header(source, known);
    source.skip(header.offset);
    const std::size_t header_line = source.line();
    const Cells names = read_cells(source, header.separator);
    for (const auto& name : names) {
        const auto is_same = [&](const auto& other) { return same_name(name, other); };
        if (is_known(name, known) && std::ranges::count_if(names, is_same) > 1) {
            source.fail(header_line, fmt::format("two columns are named \"{}\". Rename one",
                                                 base::excerpt(name, 40)));
        }
    }

    while (!source.peek(1).empty()) {
        Row row{source.line(), json::object()};
        const Cells cells = read_line(source, names, header.separator);
        if (cells.empty()) {
            continue;
        }
        for (std::size_t column = 0; column < names.size(); ++column) {
            row.fields.get_object()[names[column]] = cells[column];
            if (header.separator == ';' && is_known(names[column], known)) {
                refuse_decimal_comma(source, cells[column], row.line);
            }
        }
        on_row(row);
    }
}

} // namespace mathsolver::input
