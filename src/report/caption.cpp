#include "report/caption.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace mathsolver::report {
namespace {

constexpr std::size_t longest_title = 200;

/// The value of the Python string that `code` starts with. Empty unless it is a whole argument,
/// with nothing computed in it.
std::string constant_argument(std::string_view code) {
    code = base::trim(code.substr(0, 2 * longest_title));
    const bool is_raw = code.starts_with('r');
    code.remove_prefix(is_raw ? 1 : 0);
    if (code.empty() || !base::is_one_of(code[0], "'\"")) {
        return "";
    }
    std::string text;
    std::size_t at = 1;
    for (; at + 1 < code.size() && code[at] != code[0]; ++at) {
        const char next = code[at + 1];
        if (code[at] != '\\' || is_raw) {
            text += code[at];
        } else if (base::is_one_of(next, "\\'\"n")) {
            text += next == 'n' ? ' ' : next;
            ++at;
        } else if (base::is_one_of(next, "uUxN01234567")) {
            return "";
        } else {
            text += '\\';
        }
    }
    const auto after = base::trim(code.substr(std::min(at + 1, code.size())));
    return !after.empty() && base::is_one_of(after[0], ",)}") ? text : "";
}

/// The title in the code that draws one figure. Of several panels' titles, none speaks for all.
std::string title_in(std::string_view code) {
    for (const std::string_view opening : {"\"title\": ", "suptitle(", "title("}) {
        if (const auto at = code.find(opening); at != std::string_view::npos) {
            return at == code.rfind(opening) ? constant_argument(code.substr(at + opening.size()))
                                             : "";
        }
    }
    return "";
}

/// What comes between the previous figure and the call that saves this one.
std::string_view drawing_of(std::string_view name, std::string_view code) {
    const auto named = code.rfind(name);
    const auto saved = code.substr(0, named).rfind("savefig(");
    if (named == std::string_view::npos || saved == std::string_view::npos ||
        !base::is_one_of(code[named - 1], "'\"/") || code.find('\n', saved) < named) {
        return "";
    }
    code = code.substr(0, saved);
    for (const std::string_view ending : {"savefig(", ".show(", ".close("}) {
        const auto at = code.rfind(ending);
        code.remove_prefix(at == std::string_view::npos ? 0 : at);
    }
    return code;
}

std::string words_of_name(std::string_view name) {
    std::string stem(name.substr(0, name.rfind('.')));
    std::ranges::replace_if(stem, [](char c) { return c == '_' || c == '-'; }, ' ');
    std::string words;
    bool says_something = false;
    for (const auto word : base::split(stem, ' ')) {
        const bool is_generic = base::is_one_of(
            base::to_lower(word), {"fig", "figure", "plot", "image", "img", "output", "out", "file",
                                   "cfile", "inline", "generated", "code", "tmp", "temp"});
        says_something = says_something || (word.size() > 2 && !is_generic &&
                                            std::ranges::none_of(word, base::is_digit));
        words.append(words.empty() || word.empty() ? "" : " ").append(word);
    }
    // A capital would change a variable.
    if (words.size() > 2 && words[0] >= 'a' && words[0] <= 'z' && base::is_letter(words[1])) {
        words[0] = static_cast<char>(words[0] - 'a' + 'A');
    }
    return says_something ? words : "";
}

} // namespace

std::string caption_of(const File& figure, const std::vector<Run>& runs) {
    const auto name = std::string_view(figure.name).substr(figure.name.rfind('/') + 1);
    // The last run that names it drew the figure as it is now.
    const auto last = std::find_if(runs.rbegin(), runs.rend(), [&](const Run& run) {
        return run.code.find(name) != std::string::npos;
    });
    const std::string title = last == runs.rend() ? "" : title_in(drawing_of(name, last->code));
    return base::trim(title).empty() || title.size() > longest_title ? words_of_name(name) : title;
}

} // namespace mathsolver::report
