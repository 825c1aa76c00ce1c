#pragma once

#include "base/async/task.hpp"
#include "cli/arguments/arguments.hpp"
#include "cli/terminal/console.hpp"

#include <mathsolver/solver.hpp>

namespace mathsolver::cli {

enum class Exit : int {
    success = 0,
    failure = 1,
    bad_input = 2,
    declined = 3,
    interrupted = 130,
};

// Each reads its input at once, which may block, and returns the work that remains. An Error that
// either part throws is printed and becomes the exit status.
Task<Exit> solve_command(const Arguments& arguments, Console& console);
Task<Exit> prompt_command(const Arguments& arguments, Console& console);
Task<Exit> report_command(const Arguments& arguments, Console& console);
Task<Exit> check_command(const Arguments& arguments, Console& console);
Task<Exit> batch_command(const Arguments& arguments, Console& console);
Task<Exit> compare_command(const Arguments& arguments, Console& console);
Task<Exit> grade_command(const Arguments& arguments, Console& console);
Task<Exit> verify_command(const Arguments& arguments, Console& console);
Task<Exit> sandbox_command(const Arguments& arguments, Console& console);
Task<Exit> doctor_command(const Arguments& arguments, Console& console);
Task<Exit> mcp_command(const Arguments& arguments, Console& console);

Task<Exit> check_sheet_command(const Arguments& arguments, Console& console);

// Two of the actions of `sandbox`.
Task<Exit> sandbox_list_command(const Arguments& arguments, Console& console);
Task<Exit> sandbox_delete_command(Options options, std::string name);

Exit exit_for(const Error& error);
Exit exit_for(const Check& check);
Exit exit_for(const Solution& solution);
Exit exit_for_working(const Check& check); ///< With no answer to test.

/// Whether a person is at the prompt. Ctrl-C then ends one question, and not the command.
bool is_interactive(const Arguments& arguments);

/// The message, with the request id if there is one.
std::string describe(const Error& error);

/// Says so if the engine or the credential in use may not be the one expected.
void announce_engine(const Solver& solver, const Options& options, Console::Channel& channel);

/// Without LaTeX.
std::string answer_of(const Solution& solution);

/// The verdict in colour, then its detail.
void print_check(const Check& check, Console::Channel& channel);

/// How many lines were tested, and the false ones. With no such lines, the check's detail.
void print_steps(const Check& check, Console::Channel& channel);

void print_false_lines(const StepCheck& steps, Console::Channel& channel);

/// One line. The fields of `subject` say what was tested.
void print_check_json(const Check& check, const boost::json::object& subject,
                      Console::Channel& channel);

/// The result of `check` or `verify`.
Exit conclude_with(const Check& check, const boost::json::object& subject,
                   const Arguments& arguments, Console& console);

} // namespace mathsolver::cli
