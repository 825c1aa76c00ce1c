#include "report/reading.hpp"

#include "base/text.hpp"
#include "report/terms.hpp"

#include <algorithm>

namespace mathsolver::report {
namespace {

// A longer question is not restated word for word.
constexpr std::size_t longest_compared = 2000;

/// Whether the reading is the question but for a clause that starts with `opening`, such as
/// "for $x$ and $y$", which names every variable.
bool only_names_variables(std::string_view reading, std::string_view opening, const Terms& asked) {
    const auto start = reading.find(opening);
    if (start == std::string_view::npos) {
        return false;
    }
    const bool is_solving = opening == " for $";
    auto end = reading.find('$', start + opening.size());
    while (
        is_solving && end != std::string_view::npos &&
        (reading.substr(end).starts_with("$, $") || reading.substr(end).starts_with("$ and $"))) {
        end = reading.find('$', reading.find('$', end + 1) + 1);
    }
    if (end == std::string_view::npos) {
        return false;
    }
    const auto first = start + opening.size() - 1;
    const Terms names = terms_of(reading.substr(first, end + 1 - first));
    const auto is_name = [](const std::string& term) {
        return may_be_variable(term) || base::is_one_of(term, {",", "(", ")", "{", "}"});
    };
    const auto is_covered = [&](const std::string& term) {
        return !may_be_variable(term) || std::ranges::find(names, term) != names.end();
    };
    // The `y` of `y = …` and the `f` of `f(x) = …` are only what the formula is called.
    const bool is_called = !is_solving && asked.size() > 2 &&
                           (asked[2] == "=" || (asked.size() > 5 && asked[2] == "(" &&
                                                asked[4] == ")" && asked[5] == "="));
    return std::ranges::all_of(names, is_name) &&
           std::all_of(asked.begin() + (is_called ? 2 : 0), asked.end(), is_covered) &&
           terms_of(std::string(reading.substr(0, start)).append(reading.substr(end + 1))) == asked;
}

/// "For $f$, find the domain." becomes "the domain of $f$". Anything else stays.
std::string with_subject_last(std::string_view reading) {
    constexpr std::string_view verb = "$, find ";
    const auto at = reading.find(verb);
    if (!reading.starts_with("For $") || at == std::string_view::npos || !reading.ends_with('.')) {
        return std::string(reading);
    }
    reading.remove_suffix(1);
    return std::string(reading.substr(at + verb.size()))
        .append(" of ")
        .append(reading.substr(4, at - 3));
}

} // namespace

bool repeats_question(std::string_view reading, std::string_view question) {
    if (reading.size() > longest_compared || question.size() > longest_compared) {
        return false;
    }
    const Terms asked = terms_of(question);
    return terms_of(reading) == asked || terms_of(with_subject_last(reading)) == asked ||
           only_names_variables(reading, " for $", asked) ||
           only_names_variables(reading, " with respect to $", asked);
}

DetailPieces pieces_of(std::string_view detail, std::string_view shown, std::string_view question) {
    constexpr std::string_view opening = " The question was read as: ";
    const auto start = detail.find(opening);
    if (start == std::string_view::npos) {
        return {detail};
    }
    const auto rest = detail.substr(start + opening.size());
    const bool is_shown = !shown.empty() && rest.starts_with(shown);
    // Otherwise it ends with the sentence that has its last formula.
    const auto stop = rest.find(". ", std::min(rest.rfind('$'), rest.size()));
    const auto reading = is_shown ? shown : rest.substr(0, std::min(stop, rest.size()) + 1);
    return {detail.substr(0, start), detail.substr(start, opening.size() + reading.size()),
            rest.substr(reading.size()), !is_shown && !repeats_question(reading, question)};
}

} // namespace mathsolver::report
