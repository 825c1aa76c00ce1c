#include "cas/final_box.hpp"

#include "base/character_set.hpp"

#include <algorithm>

namespace mathsolver::cas {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool holds_any(std::string_view text, std::initializer_list<std::string_view> pieces) {
    return std::ranges::any_of(pieces, [text](auto piece) { return text.find(piece) != nowhere; });
}

/// Whether `holds` is true of the text after any `sign`.
bool follows_any(std::string_view text, char sign, bool (*holds)(std::string_view)) {
    for (auto at = text.find(sign); at != nowhere; at = text.find(sign, at + 1)) {
        if (at + 1 < text.size() && holds(text.substr(at + 1))) {
            return true;
        }
    }
    return false;
}

bool continues_tag(std::string_view rest) {
    static constexpr base::CharacterSet name([](char c) {
        return base::is_letter(c) || base::is_one_of(c, ":_- ") || !base::is_ascii(c);
    });
    return base::is_one_of(rest[0], "/|") || !base::is_ascii(rest[0]) ||
           (!name.take_from(rest).empty() && rest.starts_with('>'));
}

/// `[THINK]`, `[INST]` and their ends.
bool continues_token(std::string_view rest) {
    return rest[0] == '/' || base::is_one_of(base::to_lower(rest.substr(0, 4)), {"thin", "inst"});
}

/// The rest of `Q2:`.
bool continues_heading(std::string_view rest) {
    const auto end = rest.find_first_not_of(" 0123456789*");
    return end != nowhere && (rest[end] == ':' || !base::is_ascii(rest[end]));
}

/// A sign, a factor or a "not" would change what the box says. These cannot.
bool leads_up_plainly(std::string_view before) {
    constexpr std::size_t longest_opening = 40;
    const std::size_t whole = before.size();
    while (!before.empty()) {
        if (before.ends_with("\\(") || before.ends_with("\\[") || before.ends_with("**")) {
            before.remove_suffix(2);
        } else if (base::is_one_of(before.back(), " \n$")) {
            before.remove_suffix(1);
        } else {
            break;
        }
    }
    const auto space = before.rfind(' ');
    const auto word = space == nowhere ? std::string_view() : before.substr(space + 1);
    const bool has_colon = before.ends_with(':') && !before.ends_with("\\:"); // That is a space.
    return whole - before.size() <= longest_opening &&
           (whole == 0 || has_colon ||
            base::is_one_of(word, {"is", "are", "was", "were", "at", "of", "get", "gives"}));
}

/// A few words of the box's own sentence, and then only what closes it.
bool ends_plainly(std::string_view after) {
    constexpr std::size_t longest = 60;
    static constexpr base::CharacterSet words(
        [](char c) { return base::is_letter(c) || base::is_one_of(c, " $\\)]"); });
    const bool is_short = after.size() <= longest;
    words.take_from(after);
    return is_short && after.find_first_not_of(" \n.$\\)]") == nowhere;
}

} // namespace

bool may_run_on(std::string_view reply) {
    return follows_any(reply, '<', continues_tag) || follows_any(reply, '[', continues_token) ||
           follows_any(reply, 'Q', continues_heading) ||
           holds_any(reply, {"Question", "Problem", "Exercise", "Human", "User", "Instruction",
                             "题", "◁"}) ||
           holds_any(base::to_lower(reply), {"assistantfinal"});
}

std::optional<std::string_view> final_box(std::string_view reply, bool has_problem) {
    constexpr std::string_view opening = "\\boxed{";
    constexpr std::size_t longest_box = 1000;
    const auto start = reply.rfind(opening);
    const auto end =
        start == nowhere ? nowhere : base::closing_bracket(reply, start + opening.size() - 1);
    if (end == nowhere || end - start > longest_box) {
        return std::nullopt;
    }
    const auto before = reply.substr(0, start);
    const auto rest = reply.substr(start + opening.size());
    const auto content = rest.substr(0, end - start - opening.size());
    const auto has_box = [](std::string_view text) {
        return holds_any(text, {"\\boxed", "\\fbox", "\\framebox"});
    };
    const bool is_one_sentence =
        std::ranges::any_of(content, [](char c) { return c > ' ' && base::is_ascii(c); }) &&
        !holds_any(content, {"\n", "\t", ". ", "! ", "。"});
    if (!is_one_sentence || !leads_up_plainly(before) || !ends_plainly(reply.substr(end + 1)) ||
        has_box(before) || has_box(rest) || may_run_on(reply) ||
        (!has_problem && holds_any(base::to_lower(reply), {"%", "percent", "per cent", "百分"}))) {
        return std::nullopt;
    }
    return reply.substr(start);
}

} // namespace mathsolver::cas
