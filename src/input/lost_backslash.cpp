#include "input/lost_backslash.hpp"

#include "base/character_set.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::input {
namespace {

/// Tabs and line breaks are also honest text, so what follows them must be a command that we know.
bool is_lost_command(std::string_view name, bool in_formula) {
    if (name.size() > 1 && base::is_one_of(name[0], "fb")) {
        return true;
    }
    return base::is_one_of(name, {"times", "theta", "tfrac", "tbinom", "textbf", "textit", "textrm",
                                  "triangle", "tilde", "therefore", "right", "rightarrow", "rangle",
                                  "rfloor", "rceil", "nabla", "notin"}) ||
           (in_formula && base::is_one_of(name, {"text", "tan", "tanh", "tau", "to", "top", "rho",
                                                 "rm", "neq", "ne", "nu", "nmid"}));
}

std::string lost_command(std::string_view text) {
    constexpr std::string_view controls = "\f\b\t\r\n";
    constexpr std::string_view letters = "fbtrn";
    static constexpr base::CharacterSet ordinary(
        [](char c) { return !base::is_one_of(c, "\\$\f\b\t\r\n"); });
    bool in_formula = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        at += ordinary.start_of(text.substr(at)).size();
        if (at == text.size()) {
            break;
        }
        const auto rest = text.substr(at + 1);
        if (text[at] == '\\') {
            in_formula = rest.starts_with('(') || (in_formula && !rest.starts_with(')'));
            ++at;
        } else if (text[at] == '$') {
            in_formula = !in_formula;
        } else if (!rest.empty() && base::is_letter(rest[0])) {
            const std::string name =
                letters[controls.find(text[at])] +
                std::string(rest.begin(), std::ranges::find_if_not(rest, base::is_letter));
            // A price opens a "formula" too, and a line after it may start with `e` or `u`.
            const bool is_in_formula = in_formula && rest.find_first_of("$\\") < rest.find('\n');
            if (is_lost_command(name, is_in_formula || rest.starts_with("ext{")) &&
                (text[at] != '\n' || name.size() > 2 || (at > 0 && text[at - 1] == ' '))) {
                return name;
            }
        }
    }
    return "";
}

} // namespace

std::string lost_backslash(const json::value& value) {
    std::string found;
    if (const auto* text = value.if_string()) {
        if (const auto name = lost_command(*text); !name.empty()) {
            found = fmt::format("\\{0} has lost its start to a control character, as in JSON with "
                                "one backslash. Write \\\\{0}",
                                base::excerpt(name, 20));
        }
    } else if (const auto* list = value.if_array()) {
        for (const auto& item : *list) {
            found = found.empty() ? lost_backslash(item) : found;
        }
    } else if (const auto* object = value.if_object()) {
        for (const auto& member : *object) {
            found = found.empty() ? lost_backslash(member.value()) : found;
        }
    }
    return found;
}

void refuse_lost_backslash(const TextSource& source, std::size_t line, const json::value& value) {
    if (const auto problem = lost_backslash(value); !problem.empty()) {
        source.fail(line, problem);
    }
}

} // namespace mathsolver::input
