#include "cli/arguments/manual.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace mathsolver::cli {
namespace {

constexpr std::string_view purpose = "solves mathematics, checks the answer, and writes a report";

constexpr auto all_commands = std::to_array<CommandEntry>({
    {"", "[--continue]", "Open a conversation"},
    {"solve", "[solve] \"QUESTION\"", "Solve it; - reads standard input"},
    {"batch", "batch FILE", "Solve a file of problems, or resume"},
    {"compare", "compare BATCH...", "Show batches' scores side by side, and where they differ"},
    {"check", "check \"QUESTION\" --answer A",
     "Test anybody's answer, with no model; or with --working FILE, its lines"},
    {"grade", "grade FILE", "Compare given and expected answers"},
    {"verify", "verify RECORD", "Run a solution's code again, and compare"},
    {"report", "report RECORD...", "Render stored solutions again"},
    {"sandbox", "sandbox ACTION", "exec, upload, download, list or delete"},
    {"mcp", "mcp [--model ID] [--out DIR]",
     "Serve solve, check and grade to Claude Code, Cursor and other MCP hosts; only these flags "
     "make it ask a model or store files"},
    {"doctor", "doctor [--live] [--fix]", "Say what works, and how to mend the rest"},
});

constexpr auto examples = std::to_array<std::string_view>({
    R"(mathsolver "solve y'' + 4y = 0 and plot it")",
    R"(mathsolver "fit a damped oscillation to this" --attach data.csv)",
    R"(mathsolver check "integrate x e^x" --answer "(x - 1) e^x + C")",
    R"(mathsolver check "solve 2(x+3) = 10" --working mine.txt)",
    R"(mathsolver batch sheet.md --format html --no-code)",
    R"(mathsolver batch gsm8k.jsonl --jobs 32 --budget 5)",
    R"(mathsolver compare math_solver_output/batches/gsm8k)",
    R"(mathsolver grade replies.jsonl --expected-field answer --json)",
});

constexpr auto remarks = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Environment",
     "Set ANTHROPIC_API_KEY to use a model, or choose a --provider, which reads its usual "
     "variable, "
     "such as OPENAI_API_KEY. With neither, SymPy answers formulas. A setting can also "
     "be a variable: --max-tokens is MATHSOLVER_MAX_TOKENS. The flag wins."},
    {"Files", "$XDG_CONFIG_HOME/mathsolver/config.toml, usually under ~/.config, holds settings "
              "that neither gives, as in: max-tokens = 8000"},
    {"Exit status",
     "0 solved, 1 failed or refuted, 2 bad input, 3 declined or unchecked, 130 "
     "interrupted. check --working gives 1 for a false line, and 3 if none was tested."},
});

/// In the order in which they first appear.
std::vector<std::string> groups_of(const std::vector<FlagEntry>& flags) {
    std::vector<std::string> groups;
    for (const auto& flag : flags) {
        if (std::ranges::count(groups, flag.group) == 0) {
            groups.push_back(flag.group);
        }
    }
    return groups;
}

/// A long list of choices reads better in the description than after the flag.
bool has_many_choices(const FlagEntry& flag) {
    return flag.value.size() > 30;
}

std::string value_of(const FlagEntry& flag) {
    return flag.value.empty() ? "" : " " + (has_many_choices(flag) ? "NAME" : flag.value);
}

std::string description_of(const FlagEntry& flag) {
    std::string text = flag.help + (flag.standard.empty() ? "" : " [" + flag.standard + "]");
    if (has_many_choices(flag)) {
        text += ": " + flag.value;
        base::replace_all(text, "|", ", ");
    }
    return text;
}

/// `text` from the column `indent`, after `lead`, within 80 columns.
std::string in_columns(std::string lead, std::string_view text, std::size_t indent) {
    std::string lines;
    std::string line = std::move(lead);
    const auto end_line = [&] { lines += std::exchange(line, "") + "\n"; };
    if (line.size() + 2 > indent && !line.empty()) {
        end_line();
    }
    for (const auto word : base::split(text, ' ')) {
        if (line.size() + word.size() >= 80 && line.size() > indent) {
            end_line();
        }
        line.resize(std::max(indent, line.size() + 1), ' ');
        line += word;
    }
    end_line();
    return lines;
}

std::string roff(std::string_view text) {
    std::string escaped(text);
    base::replace_all(escaped, "\\", "\\e");
    base::replace_all(escaped, "-", "\\-");
    // Typeset as quotation marks and accents, these could not be pasted into a shell.
    base::replace_all(escaped, "'", "\\(aq");
    base::replace_all(escaped, "^", "\\(ha");
    base::replace_all(escaped, "~", "\\(ti");
    return escaped;
}

} // namespace

std::span<const CommandEntry> command_entries() {
    return all_commands;
}

std::string help_text(const std::vector<FlagEntry>& flags) {
    std::string text = fmt::format("mathsolver {}.\n\nUsage:\n", purpose);
    for (const auto& command : all_commands) {
        text += in_columns(fmt::format("  mathsolver {}", command.usage), command.help, 39);
    }
    for (const auto& group : groups_of(flags)) {
        text += "\n" + group + ":\n";
        for (const auto& flag : flags) {
            if (flag.group == group) {
                text += in_columns("  " + flag.name + value_of(flag), description_of(flag), 30);
            }
        }
    }
    text += "\nExamples:\n";
    for (const auto example : examples) {
        text += fmt::format("  {}\n", example);
    }
    for (const auto& [heading, remark] : remarks) {
        text += fmt::format("\n{}:\n{}", heading, in_columns("", remark, 2));
    }
    return text;
}

std::string man_page(const std::vector<FlagEntry>& flags) {
    std::string page =
        fmt::format(".TH MATHSOLVER 1 \"\" \"mathsolver {}\" \"User Commands\"\n.nh\n"
                    ".ad l\n.SH NAME\nmathsolver \\- {}\n.SH SYNOPSIS\n",
                    MATHSOLVER_VERSION, purpose);
    for (const auto& command : all_commands) {
        page += fmt::format(".TP\n\\fBmathsolver\\fR {}\n{}\n", roff(command.usage),
                            roff(command.help));
    }
    page +=
        ".SH DESCRIPTION\nA model writes Python, a sandbox runs it, and the plots come back. The "
        "answer is then tested independently, and a report is written with the working, the "
        "figures and the code. Results go to standard output, and progress to standard error. "
        "In a conversation, /help lists what can be typed.\n.SH OPTIONS\n";
    for (const auto& group : groups_of(flags)) {
        page += ".SS " + group + "\n";
        for (const auto& flag : flags) {
            if (flag.group == group) {
                page += fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}\n", roff(flag.name),
                                    roff(value_of(flag)), roff(description_of(flag)));
            }
        }
    }
    page += ".SH EXAMPLES\n.nf\n";
    for (const auto example : examples) {
        page += roff(example) + "\n";
    }
    page += ".fi\n";
    for (const auto& [heading, remark] : remarks) {
        std::string capitals(heading);
        std::ranges::transform(capitals, capitals.begin(), [](char c) {
            return c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
        });
        page += fmt::format(".SH {}\n{}\n", capitals, roff(remark));
    }
    return page;
}

} // namespace mathsolver::cli
