#include "cli/arguments.hpp"

#include "base/settings.hpp"
#include "base/text.hpp"

#include <mathsolver/error.hpp>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mathsolver::cli {
namespace {

constexpr auto commands = std::to_array<std::string_view>(
    {"solve", "batch", "check", "grade", "verify", "report", "sandbox", "doctor"});

constexpr auto overview = R"(Solves mathematics, checks the answer, and writes a report.

  mathsolver [solve] "QUESTION"            Solve it; - reads standard input
  mathsolver batch FILE                    Solve a file of problems; run it again to resume
  mathsolver check "QUESTION" --answer A   Test anybody's answer, with no model
  mathsolver grade FILE                    Compare given and expected answers
  mathsolver verify RECORD                 Run a solution's code again, and compare
  mathsolver sandbox exec -- COMMAND       Drive a sandbox; also upload, download, list, delete
  mathsolver doctor [--live]               Say what works, and how to mend the rest
)";

constexpr auto closing = R"(Examples:
  mathsolver "solve y'' + 4y = 0 and plot it"
  mathsolver check "integrate x e^x" --answer "(x - 1) e^x + C"
  mathsolver batch gsm8k.jsonl --jobs 32 --budget 5
  mathsolver grade replies.jsonl --expected-field answer --json

Set ANTHROPIC_API_KEY to use a model; without it, SymPy answers formulas.
A setting can also be a variable: --max-tokens is MATHSOLVER_MAX_TOKENS.
Exit status: 0 solved, 1 failed or refuted, 2 bad input, 3 declined or unchecked, 130 interrupted.)";

[[noreturn]] void bad_usage(const std::string& problem) {
    throw Error(ErrorKind::invalid_input, problem + ". See mathsolver --help.");
}

/// The group of an option that belongs to one command.
std::string only_for(std::string_view command) {
    return fmt::format("For {}", command);
}

void add_settings(CLI::App& app, Options& options) {
    const Options defaults;
    for (const auto& setting : base::settings()) {
        const auto flag = fmt::format("--{}", setting.name);
        const auto apply = [&setting, &options, flag](const std::string& text) {
            base::apply(setting, text, flag, options);
        };
        if (setting.is_switch()) {
            const auto switch_on = [apply] { apply("true"); };
            app.add_flag_callback(flag, switch_on, std::string(setting.help))->group("Settings");
            continue;
        }
        const auto standard = base::value_text(setting, defaults);
        app.add_option_function<std::string>(flag, apply, std::string(setting.help))
            ->option_text(fmt::format("{}{}", setting.value_name,
                                      standard.empty() ? "" : " [" + standard + "]"))
            ->group("Settings");
    }
}

void add_command_options(CLI::App& app, Arguments& arguments) {
    app.add_option_function<std::string>(
           "--answer", [&](const std::string& text) { arguments.answer = text; },
           "The answer to test")
        ->option_text("A")
        ->group(only_for("check"));

    const auto add_field = [&](const std::string& name, std::string& target, const char* help,
                               const char* users) {
        app.add_option("--" + name + "-field", target, help)
            ->option_text("NAME")
            ->group(only_for(users));
    };
    FieldNames& fields = arguments.fields;
    add_field("expected", fields.expected, "The right answer; dots reach nested fields",
              "batch and grade");
    add_field("problem", fields.problem, "The question", "batch and grade");
    add_field("id", fields.id, "What to call the row", "batch and grade");
    add_field("given", fields.given, "A bare answer, or a list of them", "grade");
    add_field("response", fields.response, "A whole reply, or a list of them", "grade");

    app.add_flag("--approve", arguments.approve, "Show each tool call, and ask before making it")
        ->group(only_for("prompt, solve and verify"));
    app.add_flag("--continue", arguments.resume, "Take up the last conversation")
        ->group(only_for("prompt and solve"));
    app.add_option("--attach", arguments.options.attachments, "Send a data file, photo or PDF")
        ->option_text("FILE")
        ->allow_extra_args(false)
        ->take_all()
        ->group(only_for("prompt, solve, batch and verify"));
    app.add_option("--name", arguments.options.sandbox_name, "Short for --sandbox-name")
        ->option_text("NAME")
        ->group(only_for("sandbox"));

    app.add_flag("--live", arguments.live, "Also send one small request, with a plot")
        ->group(only_for("doctor"));
}

void read_shard(const std::string& text, BatchOptions& batch) {
    const auto parts = base::split(text, '/');
    if (parts.size() != 2 || !base::read_number(parts[0], batch.shard) ||
        !base::read_number(parts[1], batch.shards)) {
        bad_usage("--shard must be I/N, as in 2/8");
    }
}

void add_batch_options(CLI::App& app, Arguments& arguments) {
    BatchOptions& batch = arguments.batch;
    const auto flag = [&](const char* name, bool& target, const std::string& help) {
        app.add_flag(name, target, help)->group(only_for("batch"));
    };
    const auto option = [&](const char* name, const char* value, auto& target,
                            const std::string& help) {
        return app.add_option(name, target, help)->option_text(value)->group(only_for("batch"));
    };
    const auto list = [&](const char* name, const char* value, auto& target,
                          const std::string& help) {
        option(name, value, target, help)->delimiter(',')->allow_extra_args(false)->take_all();
    };
    flag("--dry-run", arguments.dry_run, "Show how the file is read, and send nothing");
    option("--input-format", "FORMAT", batch.input_format,
           "lines, paragraphs, markdown, latex, csv or json");
    app.add_flag_callback(
           "--no-preamble", [&batch] { batch.preamble = false; },
           "Leave a sheet's opening text out of its problems")
        ->group(only_for("batch"));
    option("--jobs", "N [8]", batch.jobs, "Problems in flight")
        ->envname("MATHSOLVER_JOBS")
        ->check(CLI::Range(1, 1'000'000));
    option("--samples", "K [1]", batch.samples, "Tries of each, for pass@k and a majority vote");
    option("--budget", "USD", batch.budget, "Start no more problems once this is spent")
        ->envname("MATHSOLVER_BUDGET");
    list("--group-by", "NAME,…", batch.group_by, "Also give the accuracy by these columns");
    list("--only", "ID,…", batch.only, "Redo these problems, and no others");
    flag("--fresh", batch.fresh, "Start again; earlier results are set aside");
    flag("--batch-api", batch.batch_api, "Use the Message Batches service, at half price");
    app.add_option_function<std::string>(
           "--shard", [&batch](const std::string& text) { read_shard(text, batch); },
           "Solve every Nth problem, from the Ith")
        ->option_text("I/N")
        ->group(only_for("batch"));
    flag("--merge", batch.merge, "Solve nothing; summarise all shards' results");
}

/// `-x^2 + 4 = 0` is a question, not a cluster of short options: a space in front says so.
void protect_leading_minus(const CLI::App& app, std::vector<std::string>& words) {
    for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
        std::string& word = words[i];
        if (word.starts_with("--")) {
            const auto* option = app.get_option_no_throw(word);
            i += option != nullptr && option->get_items_expected_min() > 0 ? 1U : 0U;
        } else if (word.starts_with('-') && word != "-" && word != "-h") {
            word.insert(0, " ");
        }
    }
}

bool from_environment(const CLI::Option& option) {
    const char* value = std::getenv(option.get_envname().c_str());
    return value != nullptr && option.results().back() == value;
}

void take_command(const CLI::App& app, Arguments& arguments) {
    auto& operands = arguments.operands;
    arguments.command = operands.empty() ? "prompt" : "solve";
    if (!operands.empty() && std::ranges::count(commands, operands.front()) > 0) {
        arguments.command = operands.front();
        operands.erase(operands.begin());
    }
    for (const auto* option : app.get_options()) {
        const auto& group = option->get_group();
        if (option->count() > 0 && !from_environment(*option) && group.starts_with(only_for("")) &&
            group.find(arguments.command) == std::string::npos) {
            bad_usage(fmt::format("{} is only {}", option->get_name(), base::to_lower(group)));
        }
    }
}

} // namespace

Arguments read_arguments(std::vector<std::string> words) {
    Arguments arguments;
    arguments.options = Options::from_environment();

    CLI::App app(overview, "mathsolver");
    app.footer(closing);
    app.get_formatter()->column_width(38);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.set_version_flag("--version", "mathsolver " MATHSOLVER_VERSION);
    app.add_flag("--json", arguments.json, "Print results as JSON, one object a line");
    app.add_flag("--verbose", arguments.verbose, "Trace the wire, with credentials removed");
    add_settings(app, arguments.options);
    add_batch_options(app, arguments);
    add_command_options(app, arguments);
    app.allow_extras();

    protect_leading_minus(app, words);
    const auto literal = std::ranges::find(words, "--");
    const std::vector<std::string> after_dashes(literal + (literal != words.end() ? 1 : 0),
                                                words.end());
    try {
        app.parse(std::vector<std::string>(std::make_reverse_iterator(literal), words.rend()));
    } catch (const CLI::CallForHelp&) {
        arguments.message = app.help();
    } catch (const CLI::CallForVersion& version) {
        arguments.message = version.what() + std::string("\n");
    } catch (const CLI::ParseError& error) {
        bad_usage(error.what());
    }
    if (arguments.message) {
        return arguments;
    }

    arguments.operands = app.remaining();
    for (const auto& operand : arguments.operands) {
        if (operand.starts_with("--")) {
            // Without its value, which in `--api-key=…` would be a secret.
            bad_usage("There is no option " + base::excerpt(base::split(operand, '=')[0], 40));
        }
    }
    arguments.operands.insert(arguments.operands.end(), after_dashes.begin(), after_dashes.end());
    take_command(app, arguments);
    return arguments;
}

} // namespace mathsolver::cli
