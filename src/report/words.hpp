#pragma once

#include <mathsolver/solution.hpp>

#include <string>
#include <string_view>

namespace mathsolver::report {

/// A report's own labels and sentences, in one language. Each `{}` is for fmt. The headings are in
/// that language's layouts.
struct Words {
    std::string_view language; ///< As HTML tags it.
    std::string_view colon, stop;
    std::string_view worked_solutions, code_and_details, votes, not_expected;
    std::string_view interpreted_as, attached, transcription, question_in_full, notes, warning;
    std::string_view not_solved, request_id, no_solution, unfinished;

    std::string_view check, steps, not_tested, not_proved, no_code_run;
    std::string_view was_refuted, is_disputed, both_answers, another;
    std::string_view one_false_line, marked_below, false_lines, all_marked_below, line_is_false;
    std::string_view second_opinion, restated, own_program, last_program;

    std::string_view figure, not_saved, not_in_folder, too_large;
    std::string_view code, step, one_line, lines, failed, steps_in_record;
    std::string_view output, rest_in_record, not_run, exit_code;
    std::string_view model, engine, formula_engine, first_token, total_time, tokens, token_counts;
    std::string_view cost, token_cost, unknown_cost, second_opinions_share;
};

const Words& english();
const Words& chinese();

/// Those of the question's language if we have them, and else English.
const Words& words_for(std::string_view question);
const Words& words_for(const Solution& solution);

// What record/check_text.hpp says in English.
std::string verdict_in(const Words& words, Verdict verdict, std::optional<Basis> basis);
std::string verdict_in(const Words& words, const Check& check);
std::string steps_in(const Words& words, const StepCheck& steps);
std::string_view status_in(const Words& words, Status status);

} // namespace mathsolver::report
