#include "cli/commands/commands.hpp"
#include "report/style.hpp"
#include "solver/conversion.hpp"

#include <mathsolver/report.hpp>

namespace mathsolver::cli {
namespace {

Task<Exit> write_reports(const Arguments& arguments, Console& console) {
    if (report::is_converted(arguments.options.format)) {
        const std::string any_text;
        co_await solver::require_conversion_tool(arguments.options, any_text);
    }
    const Observer warn = [&console](const Event& event) {
        if (const auto* notice = std::get_if<Notice>(&event)) {
            console.err.print("⚠ " + notice->text + "\n", Style::warning);
        }
    };
    Exit status = Exit::success;
    for (const std::string& record : arguments.operands) {
        const std::filesystem::path path = record;
        Solution solution;
        try {
            solution = co_await export_report(path, arguments.options, warn);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::invalid_input) {
                throw;
            }
            console.err.print(describe(error) + "\n", Style::bad);
            status = Exit::bad_input;
            continue;
        }
        if (arguments.json) {
            console.out.print_raw(to_json(solution) + "\n");
        } else {
            console.out.print(solution.report.string() + "\n");
        }
    }
    co_return status;
}

} // namespace

Task<Exit> report_command(const Arguments& arguments, Console& console) {
    if (arguments.operands.empty()) {
        throw Error(ErrorKind::invalid_input,
                    "Give the records to render, as in: mathsolver report --format html "
                    "math_solver_output/records/*.json");
    }
    // So that a fault of the template is told once, and not for each record.
    [[maybe_unused]] const report::Style usable(arguments.options);
    return write_reports(arguments, console);
}

} // namespace mathsolver::cli
