#include "latex/final_answer.hpp"

#include "base/text.hpp"
#include "latex/announced_answer.hpp"
#include "latex/box_context.hpp"
#include "latex/rewrite.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <span>
#include <vector>

namespace mathsolver::latex {
namespace {

constexpr auto npos = std::string_view::npos;

struct Box {
    std::string_view before; ///< The text since the previous box.
    std::string_view content;
    std::size_t start;
    std::size_t end;
};

/// Where a `\boxed` starts, where its content starts and ends, and where it ends.
struct BoxPlace {
    std::size_t start;
    std::size_t open;
    std::size_t close;
    std::size_t end;
};

/// The size of the box command that the text starts with, or 0.
std::size_t box_command_size(std::string_view text) {
    const auto name = text.starts_with('\\') ? letters_at(text.substr(0, 10), 1) : "";
    return base::is_one_of(name, {"boxed", "fbox", "framebox"}) ? name.size() + 1 : 0;
}

/// What a box with no braces holds, as in `\boxed 7`.
std::string_view number_at(std::string_view text, std::size_t at) {
    auto number = text.substr(at, 40);
    number =
        number.substr(0, number.find_first_not_of("0123456789.", number.starts_with('-') ? 1 : 0));
    return number.substr(0, number.find_last_of("0123456789") + 1);
}

/// The boxes that are closed soon enough, and are in no other such box. One pass finds them all,
/// since a search from each would be slow on a reply that opens thousands.
std::vector<BoxPlace> outermost_boxes(std::string_view text) {
    constexpr std::size_t longest_box = 20'000;
    std::vector<BoxPlace> boxes;
    std::deque<std::pair<BoxPlace, std::ptrdiff_t>> unclosed; // Each with the depth outside it.
    std::ptrdiff_t depth = 0;
    // Braces before the first box close none, and a box is usually at the end.
    const std::size_t first =
        std::min({text.find("\\boxed"), text.find("\\fbox"), text.find("\\framebox")});
    for (std::size_t at = first; at < text.size(); ++at) {
        if (text[at] != '\\' && text[at] != '{' && text[at] != '}') {
            continue;
        }
        while (!unclosed.empty() && at - unclosed.front().first.open >= longest_box) {
            unclosed.pop_front();
        }
        if (const auto size = box_command_size(text.substr(at)); size > 0) {
            const auto open = at + size + base::run_length(text, at + size, ' ');
            if (text.substr(open).starts_with('{')) {
                unclosed.emplace_back(BoxPlace{at, open + 1, npos, npos}, depth++);
                at = open;
            } else if (const auto number = number_at(text, open); !number.empty()) {
                boxes.push_back({at, open, open + number.size(), open + number.size()});
            }
        } else if (text[at] == '\\') {
            at += box_command_size(text.substr(at + 1)) > 0 ? 0U : 1U;
        } else if (text[at] == '{') {
            ++depth;
        } else if (text[at] == '}') {
            --depth;
            if (!unclosed.empty() && unclosed.back().second == depth) {
                const BoxPlace box{unclosed.back().first.start, unclosed.back().first.open, at,
                                   at + 1};
                unclosed.pop_back();
                while (!boxes.empty() && boxes.back().start > box.start) {
                    boxes.pop_back();
                }
                boxes.push_back(box);
            }
        }
    }
    return boxes;
}

std::vector<Box> find_boxes(std::string_view text) {
    constexpr std::size_t most_boxes = 1000; // Each is compared with those before it.
    const auto places = outermost_boxes(text);
    std::vector<Box> boxes;
    std::size_t done = 0;
    for (const auto& [start, open, close, end] :
         std::span(places).last(std::min(places.size(), most_boxes))) {
        if (const auto content = base::trim(text.substr(open, close - open)); !content.empty()) {
            boxes.push_back({text.substr(done, start - done), content, start, end});
        }
        done = end;
    }
    return boxes;
}

/// The label of the last `(a)` or `a)` in the text that heads a part, or empty.
std::string_view last_label(std::string_view text, std::string_view question) {
    std::string_view found;
    for (auto close = text.find(')'); close != npos; close = text.find(')', close + 1)) {
        auto start = close;
        while (start > 0 && close - start < 4 &&
               (base::is_letter(text[start - 1]) || base::is_digit(text[start - 1]))) {
            --start;
        }
        const auto label = text.substr(start, close - start);
        auto before = text.substr(0, start);
        const bool bracketed = before.ends_with('(');
        before.remove_suffix(bracketed ? 1 : 0);
        if (!before.empty() && !base::is_one_of(before.back(), " \n*{")) {
            continue;
        }
        // "(1)" may number an equation, so only letters count unless the question uses the label.
        const bool is_letter = label.size() == 1 && label[0] >= 'a' && label[0] <= 'h';
        const auto in_number = [](char c) { return base::is_digit(c) || c == 'i' || c == 'v'; };
        if (!is_letter && (label.empty() || !std::ranges::all_of(label, in_number))) {
            continue;
        }
        const auto lead = before.substr(0, before.find_last_not_of(" *#->") + 1);
        const bool heads = lead.empty() || lead.ends_with('\n') || lead.ends_with("Part") ||
                           lead.ends_with("\\text{") || lead.ends_with("\\textbf{");
        const bool follows_clause =
            !lead.empty() && std::string_view("$.,;:").find(lead.back()) != npos;
        if ((heads || (bracketed && follows_clause)) &&
            (is_letter || question.find(std::string(label) + ")") != npos)) {
            found = label;
        }
    }
    return found;
}

/// Whether two boxes are one answer, as in `x = \boxed{2}$ or $x = \boxed{3}`.
bool only_joins(std::string_view between) {
    // Spares a whole solution the searches below. No join is near this long, its spaces apart.
    constexpr std::ptrdiff_t longest_join = 200;
    if (std::ranges::count_if(between, std::not_fn(base::is_space)) > longest_join) {
        return false;
    }
    std::string rest(between);
    bool joined = false;
    for (const auto* word : {"and", "or", ",", "或", "和", "，", "、"}) {
        joined = joined || rest.find(word) != npos;
        base::replace_all(rest, word, "");
    }
    for (const auto* filler : {"\\text", "\\qquad", "\\quad"}) {
        base::replace_all(rest, filler, "");
    }
    const bool names_a_variable = rest.find('=') != npos;
    std::erase_if(rest, [](char c) {
        return base::is_space(c) || std::string_view("$\\(){}[]*;=_").find(c) != npos;
    });
    return joined && rest.size() <= (names_a_variable ? 2 : 0);
}

/// The boxes that answer one part of a question, or the whole of it.
struct Part {
    std::string_view label;
    std::vector<Box> boxes;

    /// `2, 3` for two values of one variable, and `x = 2, y = 3` for two variables.
    [[nodiscard]] std::string text() const {
        const auto name_of = [](const Box& box) { return assigned_variable(box.before); };
        const bool names_differ = std::ranges::any_of(boxes, [&](const Box& box) {
            return !name_of(box).empty() && !name_of(boxes[0]).empty() &&
                   name_of(box) != name_of(boxes[0]);
        });
        std::vector<std::string> seen;
        std::string joined;
        for (const Box& box : boxes) {
            std::string item(names_differ ? name_of(box) : "");
            item.append(item.empty() ? "" : " = ").append(box.content);
            if (std::ranges::count(seen, item) == 0) {
                joined.append(joined.empty() ? "" : ", ").append(item);
                seen.push_back(std::move(item));
            }
        }
        return joined;
    }
};

/// Whether the last box replaces the parts: they were only cases, or it repeats them all.
bool sums_up(const Box& last, const Part& previous) {
    return (last.content.find("(a)") != npos && last.content.find("(b)") != npos) ||
           (last.content != previous.boxes.back().content &&
            base::to_lower(last.before).find("final answer") != npos);
}

/// Several labelled parts, or else the last run of boxes, or else nothing.
std::vector<Part> answer_parts(std::string_view reply, std::string_view question) {
    std::vector<Part> parts;
    Part current;
    const auto boxes = find_boxes(reply);
    const auto keep_current = [&] {
        if (!current.label.empty()) {
            const auto same = std::ranges::find(parts, current.label, &Part::label);
            (same == parts.end() ? parts.emplace_back() : *same) = current;
        }
    };
    for (const Box& box : boxes) {
        const auto label = boxes.size() > 1 ? last_label(box.before, question) : "";
        if (!label.empty() || !only_joins(box.before)) {
            if (&box == &boxes.back() && label.empty() && !current.label.empty() &&
                sums_up(box, current)) {
                return {Part{"", {box}}};
            }
            keep_current();
            current = {label.empty() ? current.label : label, {}};
        }
        current.boxes.push_back(box);
    }
    keep_current();
    if (parts.size() < 2) {
        parts.assign(boxes.empty() ? 0 : 1, current);
    }
    return parts;
}

std::optional<std::string> written_out(const std::vector<Part>& parts) {
    if (parts.size() < 2) {
        return parts.empty() ? std::nullopt : std::optional(parts[0].text());
    }
    std::string answer;
    for (const Part& part : parts) {
        answer.append(answer.empty() ? "(" : "; (").append(part.label).append(") " + part.text());
    }
    return answer;
}

} // namespace

std::optional<std::string> final_answer(std::string_view reply, std::string_view question) {
    const auto parts = answer_parts(reply, question);
    if (parts.empty()) {
        return reply.find("\\boxed") == npos ? announced_answer(reply) : std::nullopt;
    }
    BoxContext context(reply);
    for (const Part& part : parts) {
        for (const Box& box : part.boxes) {
            if (context.alters(box.start, box.end, part.boxes.size() > 1)) {
                return std::nullopt;
            }
        }
    }
    return written_out(parts);
}

std::optional<std::string> reference_answer(std::string_view solution) {
    solution = base::trim(solution);
    if (const auto mark = solution.rfind("####"); mark != npos) {
        // With more lines after it, it is a Markdown heading.
        if (const auto rest = base::trim(solution.substr(mark + 4)); rest.find('\n') == npos) {
            return written_out(answer_parts(rest, "")).value_or(std::string(rest));
        }
    }
    return written_out(answer_parts(solution, ""));
}

QuotedText split_opening_quote(std::string_view text) {
    std::string quote;
    for (text = base::trim(text); text.starts_with('>');) {
        const auto end = std::min(text.find('\n'), text.size() - 1) + 1;
        const std::size_t mark = text.starts_with("> ") ? 2 : 1;
        quote += text.substr(mark, end - mark);
        text.remove_prefix(end);
    }
    return {std::string(base::trim(quote)), std::string(base::trim(text))};
}

const std::string& problem_in_full(const Solution& solution) {
    return solution.transcription.empty() ? solution.problem : solution.transcription;
}

} // namespace mathsolver::latex
