#include "config/settings.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "config/providers.hpp"

#include <mathsolver/solution.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mathsolver::config {
namespace {

constexpr auto all_settings = std::to_array<Setting>({
    {"engine", "auto|model|formula", &Options::engine,
     "auto is model if a provider, base URL or Anthropic key is set"},
    {"provider",
     "anthropic|openai|google|openai-chat|azure|openrouter|deepseek|groq|mistral|qwen|ollama|vllm|"
     "sglang|llamacpp|lmstudio",
     &Options::provider, "Whose API to speak (default: anthropic)"},
    {"model", "ID", &Options::model, "The model to ask, or PROVIDER:ID"},
    {"effort", "none|minimal|low|medium|high|xhigh|max", &Options::effort,
     "How hard the model thinks (default: its own)"},
    {"max-tokens", "N", &Options::max_tokens, "Longest reply, thinking included"},
    {"max-turns", "N", &Options::max_turns, "Most replies to one question"},
    {"cache", "5m|1h|off", &Options::cache, "Prompt caching"},
    {"prompt-template", "FILE", &Options::prompt_template, "Your own instructions to the model"},
    {"model-images", "auto|on|off", &Options::model_images, "Show figures to the model"},
    {"temperature", "T", &Options::temperature, "Randomness of sampling", 0, 2},
    {"top-p", "P", &Options::top_p, "Sample from this share of the probability", 0, 1},
    {"seed", "N", &Options::seed, "Seed for sampling, where a provider takes one"},
    {"stop", "TEXT", &Options::stop, "End a reply at this text; may be repeated"},
    {"extra-body", "JSON", &Options::extra_body, "More fields for each request"},
    {"price", "IN,OUT", &Options::price, "Dollars per million tokens"},

    {"out", "DIR", &Options::out, "The folder for reports, images and records"},
    {"format", "md|html|tex|pdf|docx|ipynb", &Options::format,
     "Of reports: Markdown, a page, LaTeX, PDF, Word or a notebook"},
    {"no-code", "", &Options::code, "Leave the code out of reports"},
    {"answers-only", "", &Options::answers_only,
     "Write the key: each answer, marked unless verified"},
    {"pandoc", "PATH", &Options::pandoc, "The Pandoc for tex, docx and ipynb"},
    {"convert-timeout", "S", &Options::convert_timeout, "Longest time for one of those, or a PDF"},
    {"report-template", "FILE", &Options::report_template, "Your own layout of a report"},

    {"no-check", "", &Options::check, "Do not test the answer or the working"},
    {"second-opinion", "auto|on|off", &Options::second_opinion,
     "Have a word problem restated blindly, to test its answer; auto is off in a batch"},
    {"second-model", "ID", &Options::second_model, "The model for that (default: the same)"},
    {"second-grace", "S", &Options::second_grace, "Longest wait for it after the solution"},
    {"rerun", "", &Options::rerun, "Also run the code again, as verify does"},
    {"python", "PATH", &Options::python, "A Python that has SymPy"},
    {"math-timeout", "S", &Options::math_timeout, "Longest time for one formula or check"},
    {"math-memory", "MIB", &Options::math_memory, "Most memory for one SymPy process", 256},

    {"log-base", "e|10|2", &Conventions::log_base, "The base of a bare log"},
    {"arccot-range", "positive|symmetric", &Conventions::arccot_range,
     "The values of arccot: 0 to pi, or -pi/2 to pi/2"},
    {"variables", "real|positive", &Conventions::variables, "The numbers that letters stand for"},
    {"roots", "real|complex", &Conventions::roots, "The roots that an equation asks for"},

    {"base-url", "URL", &Options::base_url, "Replaces the provider's address"},
    {"api-version", "DATE", &Options::api_version, "The anthropic-version header"},
    {"ca-file", "PEM", &Options::ca_file, "Trust these certificates, not the system's"},
    {"timeout", "S", &Options::timeout, "Longest silence on a connection"},
    {"work-timeout", "S", &Options::work_timeout,
     "The same while the model thinks or its code runs"},
    {"deadline", "S", &Options::deadline, "Longest time for one problem"},
    {"retries", "N", &Options::retries, "Retries of one request", 0},

    {"sandbox",
     "hosted|local|none|e2b|daytona|runloop|vercel|langsmith|modal|agentcore|ssh|docker|podman|"
     "openshell|command",
     &Options::sandbox, "Where code runs (default: hosted for claude-*, else local)"},
    {"sandbox-name", "NAME", &Options::sandbox_name, "Use a shared sandbox whose files persist"},
    {"sandbox-packages", "LIST", &Options::sandbox_packages, "More Python packages for it"},
    {"sandbox-ttl", "S", &Options::sandbox_ttl, "Idle time allowed; 0 is the usual time", 0},
    {"sandbox-memory", "MIB", &Options::sandbox_memory, "Most memory in the sandbox", 256},
    {"sandbox-disk", "MIB", &Options::sandbox_disk, "Most disk space in the sandbox"},
    {"sandbox-processes", "N", &Options::sandbox_processes, "Most processes and threads in it", 16},
    {"exec-timeout", "S", &Options::exec_timeout, "Longest time for one piece of code"},
    {"max-tool-output", "N", &Options::max_tool_output, "Longer output goes to a file", 200},
    {"tool-version", "NAME", &Options::tool_version, "The hosted code execution tool"},
    {"delete-remote-files", "", &Options::delete_remote_files,
     "Delete generated files at the provider once they are saved"},

    {"sandbox-endpoint", "ADDRESS", &Options::sandbox_endpoint, "A provider's URL, or SSH's host"},
    {"sandbox-image", "NAME", &Options::sandbox_image, "The provider's image with our packages"},
    {"sandbox-command", "PROGRAM", &Options::sandbox_command, "The program of --sandbox command"},
    {"sandbox-network", "", &Options::sandbox_network, "Let a remote sandbox reach the network"},
    {"max-sandboxes", "N", &Options::max_sandboxes, "Most remote sandboxes alive at once"},

    {"interpreter", "", &Options::interpreter, "Let the model orchestrate its tools in JavaScript"},
    {"interpreter-tools", "LIST", &Options::interpreter_tools, "The tools that a script may call"},
    {"interpreter-state", "thread|turn|call", &Options::interpreter_state,
     "How long a script's variables last"},
    {"interpreter-memory", "MIB", &Options::interpreter_memory, "Most memory for scripts"},
    {"interpreter-timeout", "S", &Options::interpreter_timeout,
     "Longest time for one script, waits on tools aside"},
    {"interpreter-deadline", "S", &Options::interpreter_deadline, "The same with those waits"},
    {"interpreter-output", "N", &Options::interpreter_output,
     "Most characters of a script's result"},
    {"interpreter-calls", "N", &Options::interpreter_calls, "Most tool calls by one script", 0},
    {"max-tasks", "N", &Options::max_tasks, "Most sub-agents for one question", 0},
    {"task-depth", "N", &Options::task_depth, "Most levels of sub-agents"},
    {"task-jobs", "N", &Options::task_jobs, "Most sub-agents at work at once"},
});

template <typename Value> auto& member_of(auto& options, Value Options::* field) {
    return options.*field;
}

auto& member_of(auto& options, std::string Conventions::* field) {
    return options.conventions.*field;
}

/// Stores the text in a field. Returns what was expected instead, or nothing if all is well.
struct Reader {
    const Setting& setting;
    std::string_view text;

    [[nodiscard]] std::string choice_problem() const {
        const auto choices = base::split(setting.value_name, '|');
        if (choices.size() == 1 || std::ranges::count(choices, text) > 0) {
            return "";
        }
        return fmt::format("one of {}", setting.value_name);
    }

    std::string operator()(std::string& value) const {
        value = text;
        return base::is_utf8(text) ? choice_problem() : "UTF-8 text";
    }
    std::string operator()(std::filesystem::path& value) const {
        value = text;
        return "";
    }
    std::string operator()(bool& value) const {
        const auto word = base::to_lower(text);
        const bool is_off = base::is_one_of(word, {"0", "false", "no", "off"});
        value = is_off == setting.name.starts_with("no-");
        // A slip must not open the network or delete files. These two take any other word as yes.
        const bool is_harmless = base::is_one_of(setting.name, {"no-check", "rerun"});
        const bool is_on = is_harmless || base::is_one_of(word, {"1", "true", "yes", "on"});
        return is_off || is_on ? "" : "true or false";
    }
    std::string operator()(int& value) const {
        if (base::read_number(text, value) && value >= setting.minimum) {
            return "";
        }
        return fmt::format("a whole number from {}", setting.minimum);
    }
    std::string operator()(Seconds& value) const {
        double count = 0;
        const bool valid = base::read_number(text, count) && std::isfinite(count) &&
                           (count > 0 || (count == 0 && setting.minimum == 0));
        value = Seconds(count);
        return valid ? "" : "a number of seconds above 0";
    }
    std::string operator()(std::optional<double>& value) const {
        const bool valid = base::read_number(text, value.emplace()) && *value >= setting.minimum &&
                           *value <= setting.maximum;
        value = valid ? value : std::nullopt;
        return valid ? "" : fmt::format("a number from {} to {}", setting.minimum, setting.maximum);
    }
    std::string operator()(std::optional<std::int64_t>& value) const {
        value = base::read_number(text, value.emplace()) ? value : std::nullopt;
        return value ? "" : "a whole number";
    }
    /// One text, or a JSON array of them.
    std::string operator()(std::vector<std::string>& value) const {
        const auto parsed = base::parse_json(text).value_or(nullptr);
        const bool is_list = parsed.is_array() && !parsed.get_array().empty() &&
                             std::ranges::all_of(parsed.get_array(), &json::value::is_string);
        value.assign(is_list || text.empty() ? 0 : 1, std::string(text));
        for (std::size_t i = 0; is_list && i < parsed.get_array().size(); ++i) {
            value.emplace_back(parsed.get_array()[i].get_string());
        }
        return base::is_utf8(text) && std::ranges::count(value, "") == 0
                   ? ""
                   : "UTF-8 text that is not empty";
    }
    std::string operator()(json::object& value) const {
        const auto parsed = base::parse_json(text).value_or(nullptr);
        value = parsed.is_object() ? parsed.get_object() : json::object();
        for (const auto* ours : {"model", "messages", "input", "contents", "stream"}) {
            if (value.contains(ours)) {
                return fmt::format("without the field \"{}\"", ours);
            }
        }
        return parsed.is_object() ? "" : R"(a JSON object, such as {"top_k": 20})";
    }
    std::string operator()(std::optional<TokenPrice>& value) const {
        const auto parts = base::split(text, ',');
        const auto read = [](std::string_view part, double& dollars) {
            return base::read_number(base::trim(part), dollars) && dollars >= 0 && dollars <= 1e6;
        };
        TokenPrice price;
        const bool valid =
            parts.size() == 2 && read(parts[0], price.input) && read(parts[1], price.output);
        value = valid ? std::optional(price) : std::nullopt;
        return valid ? "" : "dollars per million tokens of input and of output, as in 0.5,2";
    }
    std::string operator()(EngineKind& value) const {
        for (const auto engine : {EngineKind::automatic, EngineKind::model, EngineKind::formula}) {
            if (text == to_string(engine)) {
                value = engine;
            }
        }
        return choice_problem();
    }
};

struct Writer {
    const Setting& setting;

    std::string operator()(bool value) const {
        return value != setting.name.starts_with("no-") ? "true" : "false";
    }
    std::string operator()(const std::string& value) const { return value; }
    std::string operator()(const std::filesystem::path& value) const { return value.string(); }
    std::string operator()(int value) const { return std::to_string(value); }
    std::string operator()(Seconds value) const { return fmt::format("{}", value.count()); }
    std::string operator()(EngineKind value) const { return std::string(to_string(value)); }
    template <typename Number> std::string operator()(const std::optional<Number>& value) const {
        return value ? fmt::format("{}", *value) : "";
    }
    std::string operator()(const std::optional<TokenPrice>& value) const {
        return value ? fmt::format("{},{}", value->input, value->output) : "";
    }
    std::string operator()(const std::vector<std::string>& value) const {
        return value.empty() ? "" : base::write_json(json::array(value.begin(), value.end()));
    }
    std::string operator()(const json::object& value) const {
        return value.empty() ? "" : base::write_json(value);
    }
};

} // namespace

std::span<const Setting> settings() {
    return all_settings;
}

void apply(const Setting& setting, std::string_view text, std::string_view source,
           Options& options) {
    if (text.empty() && !value_text(setting, Options()).empty()) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("{} is empty. Give it a value, or leave it out.", source));
    }
    const Reader reader{setting, text};
    const auto expected =
        std::visit([&](auto field) { return reader(member_of(options, field)); }, setting.field);
    if (!expected.empty() && !text.empty()) {
        throw Error(ErrorKind::invalid_input, fmt::format("{} must be {}, not \"{}\".", source,
                                                          expected, base::excerpt(text, 40)));
    }
}

std::string value_text(const Setting& setting, const Options& options) {
    return std::visit([&](auto field) { return Writer{setting}(member_of(options, field)); },
                      setting.field);
}

void validate(const Options& options) {
    static constexpr Setting heartbeat{"heartbeat", "S", &Options::heartbeat, ""};
    static constexpr Setting file_memory{"file_memory", "MIB", &Options::file_memory, "", 0};
    Options scratch;
    const auto check = [&](const Setting& setting) {
        apply(setting, value_text(setting, options), fmt::format("The option {}", setting.name),
              scratch);
    };
    std::ranges::for_each(all_settings, check);
    check(heartbeat);
    check(file_memory);
}

bool can_reach_a_model(const Options& options) {
    return provider_of(options).protocol != Protocol::messages || !options.api_key.empty() ||
           !options.auth_token.empty() || !options.base_url.empty();
}

EngineKind engine_meant(const Options& options) {
    if (options.engine != EngineKind::automatic) {
        return options.engine;
    }
    return can_reach_a_model(options) ? EngineKind::model : EngineKind::formula;
}

bool wants_second_opinion(const Options& options) {
    return options.check && options.second_opinion == "on" &&
           engine_meant(options) == EngineKind::model;
}

} // namespace mathsolver::config
