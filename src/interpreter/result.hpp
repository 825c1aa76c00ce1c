#pragma once

#include <mathsolver/solution.hpp>

#include <string>
#include <vector>

namespace mathsolver::interpreter {

/// What came of one script.
struct Result {
    std::string console;
    std::string text;               ///< The value, or the error's message.
    std::string error;              ///< The error's type. Empty if there was none.
    std::vector<std::string> notes; ///< What else the model should know, such as what was lost.
};

/// Opens the remark that ends a text which was cut.
constexpr std::string_view cut_mark = "\n[Cut: ";

/// As the model reads it.
std::string to_reply(const Result& result);

/// As a report shows it. The exit code is 1 for an error, or 124 if time ran out.
void finish_run(Run& run, const Result& result);

} // namespace mathsolver::interpreter
