#include "cli/commands/python_setup.hpp"

#include "base/embedded.hpp"
#include "base/json.hpp"
#include "base/os/child_process.hpp"
#include "base/text.hpp"
#include "cas/python.hpp"
#include "config/settings.hpp"
#include "input/byte_source.hpp"
#include "model/factory.hpp"
#include "report/style.hpp"
#include "sandbox/backends.hpp"
#include "solver/conversion.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {
namespace {

bool has_model(const Options& options) {
    return config::engine_meant(options) == EngineKind::model && config::can_reach_a_model(options);
}

bool runs_code_locally(const Arguments& arguments) {
    const Options& options = arguments.options;
    if (arguments.command == "sandbox") {
        return !arguments.operands.empty() && arguments.operands.front() == "exec" &&
               base::is_one_of(options.sandbox, {"", "local"});
    }
    return arguments.command == "verify" ||
           (base::is_one_of(arguments.command, {"prompt", "solve", "batch"}) &&
            has_model(options) && (options.rerun || uses_local_sandbox(options)));
}

bool needs_python_packages(const Arguments& arguments) {
    if (arguments.dry_run || arguments.batch.merge) {
        return false;
    }
    const Options& options = arguments.options;
    const bool by_formula = config::engine_meant(options) == EngineKind::formula;
    return runs_code_locally(arguments) || base::is_one_of(arguments.command, {"check", "grade"}) ||
           (base::is_one_of(arguments.command, {"prompt", "solve", "batch"}) &&
            (options.check || by_formula));
}

Error no_environment(std::string_view reason) {
    return {ErrorKind::python,
            fmt::format("The Python environment could not be made. {}", base::printable(reason))};
}

std::unique_ptr<base::ChildProcess> start_installer(const asio::any_io_executor& executor) {
    base::Command command;
    const auto python = cas::python_of_wheel();
    command.arguments = {python.empty() ? "python3" : python.string(), "-I", "-c",
                         std::string(base::embedded_file("python/make_environment.py"))};
    command.environment = cas::pip_variables();
    try {
        return std::make_unique<base::ChildProcess>(executor, command);
    } catch (const std::system_error&) {
        throw no_environment("There is no python3 on PATH. Install Python 3.10 or later (sudo apt "
                             "install python3-venv).");
    }
}

Task<> follow_installer(base::ChildProcess& installer, std::string request,
                        Console::Channel& channel) {
    constexpr std::size_t longest_line = std::size_t{1} << 20;
    co_await installer.write(request);
    for (;;) {
        const auto line = co_await installer.read_line(longest_line);
        const json::value message = base::parse_json(line.value_or("")).value_or(nullptr);
        if (!message.is_object()) {
            throw no_environment("The python3 on PATH did not run as Python 3.10 or later would.");
        }
        if (const auto problem = base::string_field(message, "error"); !problem.empty()) {
            throw no_environment(problem);
        }
        const auto news = base::string_field(message, "say");
        if (news.empty()) {
            co_return;
        }
        channel.print_words(std::string(news) + "\n", Style::dim);
    }
}

Task<> await_installer(base::ChildProcess& installer) {
    co_await installer.wait();
}

/// When its input closes, it stops pip and removes what is unfinished.
Task<> end_installer(base::ChildProcess& installer) {
    const Seconds patience(5);
    installer.close_input();
    co_await base::race(await_installer(installer), base::sleep_for(patience));
}

Task<Exit> set_up_and_run(Task<Exit> command, Console& console) {
    try {
        co_await make_python_environment(Setup::if_needed, console.err);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::python) {
            throw;
        }
        // A model can answer without it, and any other command says for itself what it lacks.
        console.err.print_words(describe(error) + "\n", Style::warning);
    }
    co_return co_await std::move(command);
}

Task<> run_installer(json::value request, Console::Channel& channel) {
    const std::string line = base::write_json(request) + "\n";
    const auto installer = start_installer(co_await asio::this_coro::executor);
    co_await base::with_cleanup(follow_installer(*installer, line, channel),
                                end_installer(*installer));
}

Task<Exit> fetch_tool_and_run(Task<Exit> command, const Options& options, Console& console) {
    co_await fetch_conversion_tool(options, console.err);
    co_return co_await std::move(command);
}

bool converts_a_document(const Arguments& arguments) {
    return report::is_converted(arguments.options.format) && !arguments.dry_run &&
           arguments.batch.reports &&
           base::is_one_of(arguments.command, {"prompt", "solve", "batch", "report"});
}

} // namespace

Task<> make_python_environment(Setup setup, Console::Channel& channel) {
    const auto provers = base::embedded_file("../scripts/requirements-proof.txt");
    return run_installer(json::object{{"folder", cas::user_environment().string()},
                                      {"requirements", cas::python_requirements()},
                                      {"provers", provers},
                                      {"always", setup == Setup::always}},
                         channel);
}

std::string_view module_to_fetch(const Arguments& arguments) {
    const bool reads_operand =
        base::is_one_of(arguments.command, {"batch", "grade"}) && arguments.operands.size() == 1;
    // A Python that the user has named is not ours to change.
    if (!(reads_operand || arguments.sheet) || !arguments.options.python.empty()) {
        return "";
    }
    const auto module =
        input::module_to_read(arguments.sheet ? *arguments.sheet : arguments.operands[0]);
    return module.empty() || cas::visibly_has(cas::find_python(arguments.options), {module})
               ? ""
               : module;
}

Task<Exit> fetch_module(std::string_view module, const Options& options,
                        Console::Channel& channel) {
    if (cas::uses_system_python(options)) {
        co_await make_python_environment(Setup::always, channel);
    }
    json::object request;
    request["folder"] = cas::find_python(options).parent_path().parent_path().string();
    request["module"] = module;
    request["requirements"] = fmt::format(
        "{}\n{}\n{}", base::embedded_file("../scripts/requirements-tables.txt"),
        base::embedded_file("../scripts/requirements-handouts.txt"), cas::python_requirements());
    co_await run_installer(std::move(request), channel);
    co_return Exit::success;
}

Task<> fetch_conversion_tool(const Options& options, Console::Channel& channel) {
    // A Python that the user has named is not ours to change.
    if (!options.python.empty()) {
        co_return;
    }
    const solver::ConversionTool tool = co_await solver::find_conversion_tool(options);
    for (const std::string_view package : base::split(tool.missing, ' ')) {
        if (!package.empty()) {
            co_await fetch_module(package, options, channel);
        }
    }
}

Task<Exit> with_python(Task<Exit> wanted, const Arguments& arguments, Console& console) {
    Task<Exit> command = converts_a_document(arguments)
                             ? fetch_tool_and_run(std::move(wanted), arguments.options, console)
                             : std::move(wanted);
    if (!needs_python_packages(arguments) || !cas::uses_system_python(arguments.options)) {
        return command;
    }
    const auto python = cas::find_python(arguments.options);
    if (!cas::visibly_has(python, {"sympy", "lark", "matplotlib"})) {
        return set_up_and_run(std::move(command), console);
    }
    if (runs_code_locally(arguments) && !cas::visibly_has(python, {"scipy", "pandas"})) {
        console.err.print_words("The system's Python lacks SciPy or pandas, which code in the "
                                "sandbox may want. mathsolver doctor --fix installs them.\n",
                                Style::dim);
    }
    return command;
}

bool uses_local_sandbox(const Options& options) {
    return sandbox::means_local(options, model::capabilities_of(options).prefers_hosted_sandbox);
}

} // namespace mathsolver::cli
