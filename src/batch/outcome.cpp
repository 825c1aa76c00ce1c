#include "batch/outcome.hpp"

#include "base/text.hpp"
#include "record/markers.hpp"

namespace mathsolver::batch {

bool is_cut_off(const Solution& solution) {
    if (solution.status != Status::incomplete || !solution.error ||
        solution.error->kind() != ErrorKind::cut_short) {
        return false;
    }
    // A stop reason such as `abort` is the server's failure, and not the model's.
    const std::string_view message = solution.error->what();
    return message.find("(stop reason: ") == std::string_view::npos ||
           message.find("the model was still thinking") != std::string_view::npos;
}

bool is_scored(const Solution& solution) {
    return is_done(solution) || is_cut_off(solution);
}

bool is_done(Status status, std::string_view error_message) {
    return status == Status::solved || status == Status::declined ||
           (status == Status::incomplete && error_message.starts_with(record::out_of_room_marker));
}

bool is_done(const Solution& solution) {
    return is_done(solution.status, solution.error ? solution.error->what() : "");
}

bool names_its_model(const Solution& solution) {
    return solution.engine == EngineKind::model && is_scored(solution);
}

Replies replies_in(const Solution& solution) {
    const std::string_view text = solution.text;
    const auto end = text.find(record::correction_notice_end);
    const auto start =
        end == std::string_view::npos ? end : text.rfind(record::correction_notice_start, end);
    if (start == std::string_view::npos) {
        return {text, std::nullopt};
    }
    return {base::trim(text.substr(0, start)),
            base::trim(text.substr(end + record::correction_notice_end.size()))};
}

void complete(BatchResult& result, const std::optional<Mark>& mark) {
    Solution& solution = result.solution;
    result.cut_off = is_cut_off(solution);
    result.corrections = replies_in(solution).correction ? 1 : 0;
    if (!mark) {
        return;
    }
    result.correct = mark->correct;
    result.first_correct = mark->first_correct;
    result.graded_answer = mark->given;
    result.unreadable = mark->unreadable;

    // The grader reads more ways of giving an answer than a solve does. But what it quotes from a
    // wrong reply may be less than was said, as the 4 of `-\boxed{4}` is.
    const bool may_be_a_part =
        solution.text.find("\\boxed") != std::string::npos || mark->given == result.expected;
    if (!solution.answer && mark->given && (mark->correct || !may_be_a_part)) {
        solution.answer = mark->given;
        solution.check.detail = "The grader found this answer in the text. It was not tested.";
    }
}

} // namespace mathsolver::batch
