#include "cli/arguments/arguments.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/arguments/config_file.hpp"
#include "cli/arguments/manual.hpp"
#include "config/environment.hpp"
#include "config/providers.hpp"
#include "config/settings.hpp"

#include <mathsolver/error.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace mathsolver::cli {
namespace {

[[noreturn]] void bad_usage(const std::string& problem) {
    throw Error(ErrorKind::invalid_input, problem + ". See mathsolver --help.");
}

/// The group of an option that belongs to one command.
std::string only_for(std::string_view command) {
    return fmt::format("For {}", command);
}

void add_settings(CLI::App& app, Options& options) {
    const Options defaults;
    const std::map<std::string_view, std::string> heading_before{
        {"engine", "Model"},
        {"out", "Reports"},
        {"no-check", "Checking"},
        {"base-url", "Connection"},
        {"sandbox", "Sandbox"},
        {"sandbox-endpoint", "Remote sandboxes"},
        {"interpreter", "Interpreter"},
        {"log-base", "Conventions, where textbooks differ"}};
    std::string group;
    for (const auto& setting : config::settings()) {
        group = heading_before.contains(setting.name) ? heading_before.at(setting.name) : group;
        const auto flag = fmt::format("--{}", setting.name);
        const auto apply = [&setting, &options, flag](const std::string& text) {
            config::apply(setting, text, flag, options);
        };
        const std::string help(setting.help);
        if (setting.is_switch()) {
            // `--interpreter=false` counts as -1.
            const auto set = [apply](std::int64_t count) { apply(count > 0 ? "true" : "false"); };
            app.add_flag_function(flag, set, help)->group(group);
        } else if (std::holds_alternative<std::vector<std::string> Options::*>(setting.field)) {
            const auto set = [apply](const CLI::results_t& texts) {
                apply(texts.size() == 1
                          ? texts[0]
                          : base::write_json(json::array(texts.begin(), texts.end())));
                return true;
            };
            app.add_option(flag, set, help)
                ->option_text(std::string(setting.value_name))
                ->take_all()
                ->group(group);
        } else {
            app.add_option_function<std::string>(flag, apply, help)
                ->option_text(std::string(setting.value_name))
                ->default_str(config::value_text(setting, defaults))
                ->group(group);
        }
    }
}

void add_command_options(CLI::App& app, Arguments& arguments) {
    app.add_flag("--approve", arguments.approve, "Show each tool call, and ask before making it")
        ->group(only_for("the prompt, solve and verify"));
    app.add_flag("--continue", arguments.resume, "Take up the last conversation")
        ->group(only_for("the prompt and solve"));
    app.add_option("--attach", arguments.options.attachments, "Send a data file, photo or PDF")
        ->option_text("FILE")
        ->allow_extra_args(false)
        ->take_all()
        ->group(only_for("the prompt, solve, batch and verify"));

    app.add_option_function<std::string>(
           "--answer", [&](const std::string& text) { arguments.answer = text; },
           "The answer to test")
        ->option_text("A")
        ->group(only_for("check"));

    app.add_option_function<std::string>(
           "--working", [&](const std::string& file) { arguments.working = file; },
           "The working whose lines to test; - reads standard input")
        ->option_text("FILE")
        ->group(only_for("check"));

    app.add_option_function<std::string>(
           "--sheet", [&](const std::string& file) { arguments.sheet = file; },
           "A file of problems, whose own solutions are to be tested")
        ->option_text("FILE")
        ->group(only_for("check"));

    app.add_option("--encoding", arguments.batch.reading.encoding,
                   "Of the file, as iconv names it, such as GBK")
        ->option_text("NAME")
        ->group(only_for("batch, grade and check"));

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
    app.add_flag("--steps", fields.for_steps, "Also test the lines of each reply")
        ->group(only_for("grade"));

    app.add_option("--name", arguments.options.sandbox_name, "Short for --sandbox-name")
        ->option_text("NAME")
        ->group(only_for("sandbox"));

    app.add_flag("--live", arguments.live, "Also send one small request, with a plot")
        ->group(only_for("doctor"));
    app.add_flag("--fix", arguments.fix, "First install or repair your Python packages, with pip")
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
        return option(name, value, target, help)
            ->delimiter(',')
            ->allow_extra_args(false)
            ->take_all();
    };
    flag("--dry-run", arguments.dry_run, "Show the problems, test the templates, and send nothing");
    option("--input-format", "FORMAT", batch.input_format,
           "lines, paragraphs, markdown, latex, csv, tsv, json or jsonl");
    option("--problem-template", "TEXT", batch.problem_template,
           "Make each problem out of its row's {{fields}}");
    app.add_flag_callback(
           "--no-preamble", [&batch] { batch.preamble = false; },
           "Leave a sheet's opening text out of its problems")
        ->group(only_for("batch"));
    option("--jobs", "N", batch.jobs, "Problems in flight")
        ->default_str("8")
        ->envname("MATHSOLVER_JOBS")
        ->check(CLI::Range(1, 1'000'000))
        ->group(only_for("batch and mcp"));
    option("--samples", "K", batch.samples, "Tries of each, for pass@k and a majority vote")
        ->default_str("1");
    option("--budget", "USD", batch.budget, "Start no more problems once this is spent")
        ->envname("MATHSOLVER_BUDGET");
    app.add_option_function<double>(
           "--max-outage", [&batch](double seconds) { batch.max_outage = Seconds(seconds); },
           "How long to wait for a service that is down")
        ->option_text("S")
        ->default_str("600")
        ->group(only_for("batch"));
    list("--group-by", "NAME,...", batch.group_by, "Also give the accuracy by these columns")
        ->group(only_for("batch and grade"));
    option("--tolerance", "REL", batch.tolerance, "Allow decimals this far off, as in 0.01 for 1%")
        ->group(only_for("batch and grade"));
    list("--only", "ID,...", batch.only, "Redo these problems, and no others");
    option("--limit", "N", batch.limit, "Take only the first N problems");
    app.add_flag_callback(
           "--no-reports", [&batch] { batch.reports = false; },
           "Write only the results, the table and the summary")
        ->group(only_for("batch"));
    flag("--fresh", batch.fresh, "Start again; earlier results are set aside");
    flag("--batch-api", batch.batch_api, "Use Anthropic's Batches service, at half price");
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
    if (!operands.empty() && !operands.front().empty() &&
        std::ranges::count(command_entries(), operands.front(), &CommandEntry::name) > 0) {
        arguments.command = operands.front();
        operands.erase(operands.begin());
    }
    for (const auto* option : app.get_options()) {
        if (option->count() == 0 || from_environment(*option)) {
            continue;
        }
        arguments.flags.insert(option->get_name());
        const auto& group = option->get_group();
        if (group.starts_with(only_for("")) && group.find(arguments.command) == std::string::npos) {
            bad_usage(fmt::format("{} is only {}", option->get_name(), base::to_lower(group)));
        }
    }
}

/// Only here is it known which of the model and the base URL the user gave, and which are defaults.
void settle_server(const CLI::App& app, const std::string& configured_url, Options& options) {
    if (config::provider_of(options).protocol != config::Protocol::messages) {
        const char* variable = std::getenv("MATHSOLVER_BASE_URL");
        if (app.count("--base-url") == 0 && (variable == nullptr || base::trim(variable).empty())) {
            options.base_url = configured_url;
        }
        options.provider_variables.erase("ANTHROPIC_BASE_URL");
    }
    if (options.model.empty()) {
        options.model = config::provider_of(options).usual_model;
    }
    config::settle_model(options);
}

std::vector<FlagEntry> flag_entries(const CLI::App& app) {
    std::vector<FlagEntry> flags;
    for (const auto* option : app.get_options()) {
        const auto& value = option->get_option_text();
        flags.push_back({option->get_name(), value, value.empty() ? "" : option->get_default_str(),
                         option->get_description(), option->get_group()});
    }
    return flags;
}

/// What the program can say of itself. The first flag that asks for some of it ends the reading.
void add_manual_options(CLI::App& app, std::optional<std::string>& message) {
    const auto say = [&message](std::string text) {
        message = std::move(text);
        throw CLI::Success();
    };
    const auto add = [&](const char* name, const std::function<void()>& action, const char* help) {
        app.add_flag_callback(name, action, help)->trigger_on_parse();
    };
    app.set_help_flag();
    add("-h,--help", [&app, say] { say(help_text(flag_entries(app))); }, "Print this help");
    add("--version", [say] { say("mathsolver " MATHSOLVER_VERSION "\n"); }, "Print the version");
    add("--man", [&app, say] { say(man_page(flag_entries(app))); }, "Print the man page");
    const auto complete = [&app, say](const std::string& shell) {
        if (!base::is_one_of(shell, {"bash", "zsh", "fish"})) {
            bad_usage("--completion must be bash, zsh or fish");
        }
        say(completion_script(shell, flag_entries(app)));
    };
    app.add_option_function<std::string>("--completion", complete, "Print a completion script")
        ->option_text("bash|zsh|fish")
        ->trigger_on_parse();
}

} // namespace

Arguments read_arguments(std::vector<std::string> words) {
    if (words == std::vector<std::string>{"help"}) {
        words[0] = "--help"; // As a question, it would cost money.
    }
    Arguments arguments;
    // Help must be had even when these are wrong.
    std::exception_ptr bad_setting;
    std::string configured_url;
    arguments.options.model.clear();
    try {
        apply_config(config_path(), arguments);
        configured_url = arguments.options.base_url;
        config::apply_environment(arguments.options);
    } catch (const Error&) {
        bad_setting = std::current_exception();
    }

    CLI::App app;
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)->group("Options");
    add_manual_options(app, arguments.message);
    app.add_flag("--json", arguments.json, "Print results as JSON, one object a line");
    app.add_flag("--verbose", arguments.verbose, "Trace the wire, with credentials removed");
    add_settings(app, arguments.options);
    add_command_options(app, arguments);
    add_batch_options(app, arguments);
    app.allow_extras();

    protect_leading_minus(app, words);
    const auto literal = std::ranges::find(words, "--");
    const std::vector<std::string> after_dashes(literal + (literal != words.end() ? 1 : 0),
                                                words.end());
    try {
        app.parse(std::vector<std::string>(std::make_reverse_iterator(literal), words.rend()));
    } catch (const CLI::Success&) {
        return arguments;
    } catch (const CLI::ParseError& error) {
        bad_usage(error.what());
    }
    if (bad_setting) {
        std::rethrow_exception(bad_setting);
    }

    settle_server(app, configured_url, arguments.options);

    arguments.operands = app.remaining();
    for (const auto& operand : arguments.operands) {
        if (operand.starts_with("--")) {
            // Without its value, which in `--api-key=…` would be a secret.
            bad_usage("There is no option " + base::excerpt(base::split(operand, '=')[0], 40));
        }
    }
    arguments.operands.insert(arguments.operands.end(), after_dashes.begin(), after_dashes.end());
    take_command(app, arguments);
    if (arguments.options.second_opinion == "auto" &&
        base::is_one_of(arguments.command, {"solve", "prompt"})) {
        arguments.options.second_opinion = "on";
    }
    return arguments;
}

} // namespace mathsolver::cli
