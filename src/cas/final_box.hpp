#pragma once

#include <optional>
#include <string_view>

// Tells when the grader would take nothing from a reply but its last words. These only ever err
// towards sending it the whole reply. They follow `grading/replies.py` and `answers/boxes.py`.
namespace mathsolver::cas {

/// Whether the reply may hold reasoning in tags, a special token or a further question.
bool may_run_on(std::string_view reply);

/// The reply from its box to its end, if it has one box that nothing before it can alter.
/// `has_problem`: without one, the grader looks in the reply for talk of percentages.
std::optional<std::string_view> final_box(std::string_view reply, bool has_problem);

} // namespace mathsolver::cas
