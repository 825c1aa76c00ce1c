#include "base/settings.hpp"

#include "base/text.hpp"

#include <mathsolver/solution.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mathsolver::base {
namespace {

constexpr auto all_settings = std::to_array<Setting>({
    {"engine", "auto|model|formula", &Options::engine,
     "auto is model if a credential or base URL is set"},
    {"model", "ID", &Options::model, "The model to ask"},
    {"effort", "low|medium|high|xhigh|max", &Options::effort,
     "How hard the model thinks (default: its own)"},
    {"max-tokens", "N", &Options::max_tokens, "Longest reply, thinking included"},
    {"max-turns", "N", &Options::max_turns, "Most replies to one question"},
    {"cache", "5m|1h|off", &Options::cache, "Prompt caching"},
    {"sandbox", "hosted|local|none", &Options::sandbox,
     "Where the model's code runs (default: hosted for claude-*, else local)"},
    {"sandbox-name", "NAME", &Options::sandbox_name, "Use a shared sandbox whose files persist"},
    {"sandbox-packages", "LIST", &Options::sandbox_packages, "More Python packages for it"},
    {"sandbox-ttl", "S", &Options::sandbox_ttl, "Idle time allowed; 0 is an hour, a week if named",
     0},
    {"sandbox-memory", "MIB", &Options::sandbox_memory, "Most memory in the sandbox", 256},
    {"sandbox-disk", "MIB", &Options::sandbox_disk, "Most disk space in the sandbox"},
    {"sandbox-processes", "N", &Options::sandbox_processes, "Most processes and threads in it", 16},
    {"exec-timeout", "S", &Options::exec_timeout, "Longest time for one piece of code"},
    {"max-tool-output", "N", &Options::max_tool_output, "Longer output goes to a file", 200},
    {"model-images", "auto|on|off", &Options::model_images, "Show figures to the model"},
    {"tool-version", "NAME", &Options::tool_version, "The hosted code execution tool"},
    {"base-url", "URL", &Options::base_url, "Another server that speaks the Messages API"},
    {"api-version", "DATE", &Options::api_version, "The anthropic-version header"},
    {"ca-file", "PEM", &Options::ca_file, "Trust these certificates, not the system's"},
    {"timeout", "S", &Options::timeout, "Longest silence on a connection"},
    {"work-timeout", "S", &Options::work_timeout,
     "The same while the model thinks or its code runs"},
    {"deadline", "S", &Options::deadline, "Longest time for one problem"},
    {"retries", "N", &Options::retries, "Retries of one request", 0},
    {"python", "PATH", &Options::python, "A Python that has SymPy"},
    {"math-timeout", "S", &Options::math_timeout, "Longest time for one formula or check"},
    {"math-memory", "MIB", &Options::math_memory, "Most memory for one SymPy process", 256},
    {"out", "DIR", &Options::out, "The folder for reports, images and records"},
});

/// Stores the text in a field. Returns what was expected instead, or nothing if all is well.
struct Reader {
    const Setting& setting;
    std::string_view text;

    [[nodiscard]] std::string choice_problem() const {
        const auto choices = split(setting.value_name, '|');
        if (choices.size() == 1 || std::ranges::count(choices, text) > 0) {
            return "";
        }
        return fmt::format("one of {}", setting.value_name);
    }

    std::string operator()(std::string& value) const {
        value = text;
        return is_utf8(text) ? choice_problem() : "UTF-8 text";
    }
    std::string operator()(std::filesystem::path& value) const {
        value = text;
        return "";
    }
    std::string operator()(int& value) const {
        if (read_number(text, value) && value >= setting.minimum) {
            return "";
        }
        return fmt::format("a whole number from {}", setting.minimum);
    }
    std::string operator()(Seconds& value) const {
        double count = 0;
        const bool valid = read_number(text, count) && std::isfinite(count) &&
                           (count > 0 || (count == 0 && setting.minimum == 0));
        value = Seconds(count);
        return valid ? "" : "a number of seconds above 0";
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
    std::string operator()(const std::string& value) const { return value; }
    std::string operator()(const std::filesystem::path& value) const { return value.string(); }
    std::string operator()(int value) const { return std::to_string(value); }
    std::string operator()(Seconds value) const { return fmt::format("{}", value.count()); }
    std::string operator()(EngineKind value) const { return std::string(to_string(value)); }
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
        std::visit([&](auto field) { return reader(options.*field); }, setting.field);
    if (!expected.empty() && !text.empty()) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("{} must be {}, not \"{}\".", source, expected, excerpt(text, 40)));
    }
}

std::string value_text(const Setting& setting, const Options& options) {
    return std::visit([&](auto field) { return Writer()(options.*field); }, setting.field);
}

void validate(const Options& options) {
    static constexpr Setting heartbeat{"heartbeat", "S", &Options::heartbeat, ""};
    Options scratch;
    const auto check = [&](const Setting& setting) {
        apply(setting, value_text(setting, options), fmt::format("The option {}", setting.name),
              scratch);
    };
    std::ranges::for_each(all_settings, check);
    check(heartbeat);
}

} // namespace mathsolver::base
