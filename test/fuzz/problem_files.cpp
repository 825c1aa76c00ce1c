// Files of problems and of answers to grade. The first line of the input is the format.

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/text/cells.hpp"
#include "fuzz/memory_file.hpp"

#include <mathsolver/batch.hpp>

#include <set>

namespace mathsolver::fuzz {
namespace {

std::string problems_in(const std::string& path, std::string_view format) {
    BatchOptions options;
    options.file = path;
    options.input_format = format;
    std::set<std::string> ids;
    std::string found;
    read_problems(options, [&](const Problem& problem) {
        require(!problem.id.empty() && ids.insert(problem.id).second, "ids differ", problem.id);
        require(!base::trim(problem.text).empty(), "no problem is blank");
        // Each problem repeats the preamble, up to a limit that is too high to reach here.
        if (found.size() > std::size_t{4} << 20) {
            throw Error(ErrorKind::cancelled, path);
        }
        found += problem.id + "|" + problem.text + "|" + problem.expected.value_or("") + "\n";
    });
    return found;
}

std::string submissions_in(const std::string& path) {
    std::string found;
    for (const Submission& one : read_submissions(path, FieldNames())) {
        require(!one.given || one.response.empty(), "one thing is to be graded");
        found += one.id + "|" + one.expected + "|" + one.given.value_or("") + one.response + "\n";
    }
    return found;
}

std::string read_as(std::string_view format, std::string_view content) {
    const MemoryFile file(content);
    const std::string found = outcome([&] {
        return format == "grade" ? submissions_in(file.path()) : problems_in(file.path(), format);
    });
    require(base::is_utf8(found), "what is read is UTF-8", found);
    require(!found.starts_with("refused: ") || found.find(file.path()) != std::string::npos,
            "a refusal names the file", found);
    return found;
}

std::string as_windows_saves_it(std::string text) {
    base::replace_all(text, "\n", "\r\n");
    std::string bytes = "\xFF\xFE";
    const auto add = [&](wchar_t unit) {
        bytes.append(1, static_cast<char>(unit)).append(1, static_cast<char>(unit >> 8));
    };
    for (const wchar_t code : cli::widen(text)) {
        if (code > 0xFFFF) {
            add(0xD800 + ((code - 0x10000) >> 10));
        }
        add(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    }
    return bytes;
}

/// Byte-order marks are skipped, and so many put the end of the first 64 KiB inside the text.
std::string across_two_reads(const std::string& text) {
    std::string marks;
    while (marks.size() + (text.size() / 2) < std::size_t{64} << 10) {
        marks += "\xEF\xBB\xBF";
    }
    return marks + text;
}

void check_quoting(const std::string& text) {
    const std::string problem = "a" + text + "b";
    std::string cell = problem;
    base::replace_all(cell, "\"", "\"\"");
    const auto row = base::write_json(json::object{{"problem", problem}});
    const auto expected = "1|" + problem + "|\n";
    require_same(read_as("jsonl", row), expected, "a JSON string is read as it was written");
    require_same(read_as("csv", "problem,id\n\"" + cell + "\",1\n"), expected,
                 "a quoted cell is read as it was written");
}

} // namespace

void check_problems(std::string_view bytes) {
    const auto line_end = bytes.find('\n');
    auto format = bytes.substr(0, line_end);
    if (!base::is_one_of(format,
                         {"lines", "paragraphs", "markdown", "latex", "csv", "json", "grade"})) {
        format = "";
    }
    const std::string text(bytes.substr(line_end + 1));
    const std::string found = read_as(format, text);
    if (text != base::printable(text) || text.starts_with("%PDF")) {
        return;
    }
    const auto choice = std::hash<std::string>()(text) % 32;
    if (choice == 0) {
        require_same(found, read_as(format, across_two_reads(text)),
                     "where a read ends makes no difference");
    } else if (choice < 8 && text.find("\u00A0") == std::string::npos) {
        check_quoting(text);
    } else if (choice < 16) {
        require_same(found, read_as(format, as_windows_saves_it(text)),
                     "the encoding and the line ends make no difference");
    }
}

} // namespace mathsolver::fuzz
