#include "base/async/blocking.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cas/operations.hpp"
#include "cas/python.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/python_setup.hpp"
#include "cli/commands/remote_doctor.hpp"
#include "cli/terminal/live_view.hpp"
#include "config/providers.hpp"
#include "interpreter/interpreter.hpp"
#include "record/layout.hpp"
#include "report/style.hpp"
#include "sandbox/remote/providers.hpp"
#include "sandbox/runtime.hpp"
#include "solver/conversion.hpp"

#include <mathsolver/sandbox.hpp>
#include <mathsolver/solver.hpp>

#include <fmt/format.h>
#include <unistd.h>

namespace mathsolver::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto live_question = "Run Python to compute the integral of x^2 from 0 to 3, and to plot "
                               "x^2 on that interval. Reply in one sentence.";

bool has_figure(const Solution& solution) {
    return std::ranges::any_of(solution.files, [](const File& file) {
        return !file.error && record::is_image(file.path);
    });
}

class Doctor {
public:
    Doctor(const Arguments& arguments, Console& console)
        : arguments_(arguments), options_(arguments.options), console_(console) {}

    Task<Exit> examine() {
        executor_ = co_await asio::this_coro::executor;
        if (arguments_.fix) {
            co_await python_environment();
        }
        output_folder();
        co_await formula_engine();
        co_await conversion_tool("Pandoc", "docx", "--format tex, docx or ipynb");
        co_await conversion_tool("Typst", "pdf", "--format pdf");
        co_await local_sandbox();
        if (sandbox::is_remote(options_)) {
            const Finding found = [this](std::string_view subject, std::optional<bool> works,
                                         const std::string& detail) {
                const State tried = works == true ? State::works : State::broken;
                say(subject, works ? tried : State::absent, detail);
            };
            co_await try_remote_sandbox(options_, found);
        }
        co_await script_interpreter();
        if (model_settings() && arguments_.live) {
            co_await live_request();
        }
        co_return healthy_ ? Exit::success : Exit::failure;
    }

private:
    enum class State { works, absent, broken };

    void say(std::string_view subject, State state, const std::string& detail) {
        healthy_ = healthy_ && state != State::broken;
        const bool works = state == State::works;
        const bool absent = state == State::absent;
        if (arguments_.json) {
            const json::object line{{"subject", subject},
                                    {"works", absent ? json::value() : json::value(works)},
                                    {"detail", base::printable(detail)}};
            console_.out.print_raw(base::write_json(line) + "\n");
            return;
        }
        if (absent) {
            console_.out.print("– ", Style::warning);
        } else {
            console_.out.print(works ? "✓ " : "✗ ", works ? Style::good : Style::bad);
        }
        console_.out.print(fmt::format("{}: {}\n", subject, detail));
    }

    void report(std::string_view subject, bool works, const std::string& good,
                const std::string& bad) {
        say(subject, works ? State::works : State::broken, works ? good : bad);
    }

    Task<> python_environment() {
        if (const fs::path python = cas::python_of_wheel(); !python.empty()) {
            say("Python environment", State::works,
                "none is made, since the program was installed with " + python.string());
            co_return;
        }
        try {
            co_await make_python_environment(Setup::always, console_.err);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::python) {
                throw;
            }
            say("Python environment", State::broken, describe(error));
            co_return;
        }
        say("Python environment", State::works, cas::user_environment().string() + " is ready");
    }

    void output_folder() {
        std::error_code error;
        fs::path nearest = fs::absolute(options_.out, error);
        while (!fs::exists(nearest, error) && nearest.has_relative_path()) {
            nearest = nearest.parent_path();
        }
        report("Output folder",
               fs::is_directory(nearest, error) && ::access(nearest.c_str(), W_OK) == 0,
               options_.out.string() + " can be written",
               nearest.string() + " is not a folder you can write to. Choose one with --out.");
    }

    Task<> formula_engine() {
        Options options = options_;
        options.engine = EngineKind::formula;
        options.check = true;
        options.format = ::mathsolver::report::is_converted(options.format) ? "md" : options.format;
        options.out = fs::temp_directory_path() / ("mathsolver-doctor-" + base::random_id());
        co_await base::with_cleanup(try_formula(options), remove_folder(options.out));
    }

    static Task<> remove_folder(fs::path folder) {
        const std::function<void()> work = [&] { fs::remove_all(folder); };
        co_await base::run_blocking(work);
    }

    Task<> try_formula(Options options) {
        const std::string question = "solve y'' + 4y = 0, y(0) = 1, y'(0) = 0 and plot it";
        const auto python = cas::find_python(options).string();
        const auto solution = co_await attempt("Formula engine", options, question, nullptr);
        if (!solution) {
            co_return;
        }
        report("Formula engine", true, "solved a differential equation with " + python, "");
        report("Check", solution->check.verdict == Verdict::verified, "verified the answer",
               solution->check.detail);
        report("Plots", has_figure(*solution), "drew the solution",
               "no figure was drawn. " + cas::python_remedy(options));
        co_await optional_systems();
    }

    /// That one is missing is no fault.
    Task<> optional_systems() {
        cas::WorkerPool workers(executor_, options_);
        const json::value versions = co_await cas::versions(workers);
        const auto look_for = [&](const char* subject, const char* key, const std::string& lack) {
            const std::string version(base::string_field(versions, key));
            say(subject, version.empty() ? State::absent : State::works,
                version.empty() ? "not installed, so " + lack : "version " + version);
        };
        const fs::path python = cas::find_python(options_);
        const bool can_fix =
            cas::uses_system_python(options_) || python == cas::user_environment() / "bin/python";
        const auto remedy_for = [&](const char* package) {
            return can_fix ? "Run mathsolver doctor --fix."
                           : fmt::format("Run {} -m pip install {}.", python.string(), package);
        };
        look_for("python-flint", "flint", "the check proves less. " + remedy_for("python-flint"));
        look_for("Z3", "z3", "the check proves less. " + remedy_for("z3-solver"));
        look_for("Pint", "pint", "units are not converted. " + remedy_for("Pint"));
        look_for("Giac", "giac",
                 "fewer integrals are solved. Put giac on your PATH: Debian's package is xcas.");
    }

    /// That it is missing is no fault. --fix installs it if --format asks for it.
    Task<> conversion_tool(const char* subject, const char* format, const char* users) {
        Options options = options_;
        options.format = format;
        const bool is_wanted = ::mathsolver::report::is_converted(options_.format) &&
                               (options_.format == "pdf") == (options.format == "pdf");
        try {
            if (arguments_.fix && is_wanted) {
                co_await fetch_conversion_tool(options, console_.err);
            }
            const solver::ConversionTool tool = co_await solver::find_conversion_tool(options);
            if (tool.missing.empty()) {
                say(subject, State::works, "version " + tool.version);
            } else if (options.python.empty()) {
                say(subject, State::absent,
                    fmt::format("not ready. The first use of {} installs it with pip.", users));
            } else {
                say(subject, State::absent,
                    fmt::format("not ready, and {} needs it. {}", users,
                                solver::how_to_install(tool.missing, options)));
            }
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::cancelled) {
                throw;
            }
            say(subject, is_wanted ? State::broken : State::absent, describe(error));
        }
    }

    /// The solution if the question was solved. Otherwise it says why not.
    Task<std::optional<Solution>> attempt(std::string_view subject, Options options,
                                          std::string question, Observer observer) {
        try {
            Solver solver(executor_, options);
            Solution solution = co_await solver.solve(question, observer);
            if (!solution.error) {
                co_return solution;
            }
            say(subject, State::broken, describe(*solution.error));
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::cancelled) {
                throw;
            }
            say(subject, State::broken, describe(error));
        }
        co_return std::nullopt;
    }

    /// That it does not work is a fault only if these settings would use it.
    Task<> local_sandbox() {
        const State lacking = uses_local_sandbox(options_) ? State::broken : State::absent;
        Options options = options_;
        options.sandbox = "local";
        options.sandbox_name.clear();
        const std::string probe = sandbox::package_probe();
        Execution found;
        try {
            const auto sandbox = open_sandbox(executor_, options);
            co_await base::with_cleanup(base::store_in(found, sandbox->execute(probe, Seconds(30))),
                                        sandbox->close());
        } catch (const Error& error) {
            say("Local sandbox", lacking, describe(error));
            co_return;
        }
        if (const auto missing = sandbox::missing_packages(found.output); !missing.empty()) {
            const std::string remedy =
                cas::uses_system_python(options)
                    ? "Run mathsolver doctor --fix."
                    : fmt::format("Install that for {}, readable by all users.",
                                  cas::find_python(options).string());
            say("Local sandbox", lacking,
                fmt::format("it starts, but lacks {}. {}", missing, remedy));
        } else {
            say("Local sandbox", State::works, "ran Python, confined by bubblewrap");
        }
    }

    Task<> script_interpreter() {
        const std::string trouble = co_await interpreter::diagnose(options_);
        const State failed = options_.interpreter ? State::broken : State::absent;
        say("Interpreter", trouble.empty() ? State::works : failed,
            trouble.empty() ? "QuickJS ran a script in a confined process" : trouble);
    }

    bool model_settings() {
        Options options = options_;
        options.engine = EngineKind::automatic;
        try {
            if (Solver(executor_, options).engine() == EngineKind::formula) {
                const std::string hint = config::unused_keys_hint(options);
                say("Model", arguments_.live ? State::broken : State::absent,
                    "none is set up. Set ANTHROPIC_API_KEY, or choose a --provider." +
                        (hint.empty() ? "" : " " + hint));
                return false;
            }
        } catch (const Error& error) {
            say("Model", State::broken, describe(error));
            return false;
        }
        say("Model", State::works,
            options.model + " is set up" +
                (options.provider.empty() ? "" : ", with --provider " + options.provider) +
                (arguments_.live ? "" : ". Nothing was sent: doctor --live tries it."));
        return true;
    }

    Task<> live_request() {
        Options options = options_;
        options.engine = EngineKind::model;
        options.check = false;
        options.max_tokens = std::min(options.max_tokens, 4000);
        LiveView view(console_.err);
        const Observer observer = [&view](const Event& event) {
            if (std::holds_alternative<Retrying>(event)) {
                view.show(event);
            }
        };
        const std::string question = live_question;
        const auto solution = co_await attempt("Live request", options, question, observer);
        if (!solution) {
            co_return;
        }
        report("Live request", true,
               fmt::format("answered in {:.1f} s; see {}", solution->seconds,
                           solution->report.string()),
               "");
        report(
            "Live code",
            std::ranges::any_of(solution->runs, [](const Run& run) { return run.exit_code == 0; }),
            "the model's code ran", "no code ran. Check --sandbox and --tool-version.");
        const auto failed = std::ranges::find_if(
            solution->files, [](const File& file) { return file.error.has_value(); });
        report("Live plot", has_figure(*solution), "the plot came back",
               failed != solution->files.end()
                   ? failed->error.value_or("")
                   : "no plot came back. The report shows whether the model saved one.");
    }

    const Arguments& arguments_;
    const Options& options_;
    Console& console_;
    asio::any_io_executor executor_;
    bool healthy_ = true;
};

} // namespace

Task<Exit> doctor_command(const Arguments& arguments, Console& console) {
    if (!arguments.operands.empty()) {
        throw Error(ErrorKind::invalid_input, "doctor takes only options. See mathsolver --help.");
    }
    Doctor doctor(arguments, console);
    co_return co_await doctor.examine();
}

} // namespace mathsolver::cli
