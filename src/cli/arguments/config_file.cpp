#include "cli/arguments/config_file.hpp"

#include "base/os/read_file.hpp"
#include "base/os/user_folder.hpp"
#include "base/text.hpp"
#include "config/redactor.hpp"
#include "config/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cstdlib>
#include <sstream>

namespace mathsolver::cli {
namespace {

namespace fs = std::filesystem;

fs::path folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? value : "";
}

[[noreturn]] void bad_config(const std::string& source, std::string_view problem) {
    throw Error(ErrorKind::invalid_input, fmt::format("{} {}.", source, problem));
}

/// As it would be given to the flag.
std::string flag_text(const toml::node& value, const std::string& source) {
    if (const auto* list = value.as_array()) {
        std::string joined;
        for (const auto& item : *list) {
            joined.append(joined.empty() ? "" : ",").append(flag_text(item, source));
        }
        return joined;
    }
    if (value.is_boolean()) {
        return value.value_or(false) ? "true" : "false";
    }
    if (value.is_integer()) {
        return std::to_string(value.value_or(std::int64_t{0}));
    }
    if (value.is_number()) {
        return fmt::format("{}", value.value_or(0.0));
    }
    if (!value.is_string()) {
        bad_config(source, "must be a string, a number, true or false");
    }
    return value.value_or(std::string());
}

/// For the settings whose flags take JSON, which the file may write as an array or a table.
std::string json_text(const toml::node& value) {
    std::ostringstream text;
    text << toml::json_formatter(value);
    return text.str();
}

/// No shell expands `~` here, and a relative path must mean the same from every folder.
std::string located(std::string_view name, const std::string& path, const fs::path& file) {
    if (path.starts_with("~/")) {
        return (folder_in("HOME") / path.substr(2)).string();
    }
    const bool is_on_path =
        base::is_one_of(name, {"python", "pandoc"}) && path.find('/') == std::string::npos;
    return path.empty() || name == "out" || is_on_path ? path
                                                       : (file.parent_path() / path).string();
}

void apply_entry(std::string name, const toml::node& value, const fs::path& file,
                 Arguments& arguments) {
    const auto source = fmt::format("{}, line {}: {}", file.string(), value.source().begin.line,
                                    base::excerpt(name, 40));
    std::ranges::replace(name, '_', '-');
    const auto settings = config::settings();
    const auto setting = std::ranges::find(settings, name, &config::Setting::name);
    if (setting != settings.end()) {
        const bool is_json =
            (name == "stop" && value.is_array()) || (name == "extra-body" && value.is_table());
        const auto text = is_json ? json_text(value) : flag_text(value, source);
        const bool is_path = std::holds_alternative<fs::path Options::*>(setting->field);
        config::apply(*setting, is_path ? located(name, text, file) : text, source,
                      arguments.options);
    } else if (name == "jobs") {
        int& jobs = arguments.batch.jobs;
        if (!base::read_number(flag_text(value, source), jobs) || jobs < 1) {
            bad_config(source, "must be a whole number from 1");
        }
    } else if (name == "budget") {
        if (!base::read_number(flag_text(value, source), arguments.batch.budget.emplace())) {
            bad_config(source, "must be a number of dollars");
        }
    } else if (value.is_table()) {
        bad_config(source, "is a section, and this file has none. Remove that line");
    } else if (config::names_a_secret(name) && !name.ends_with("tokens")) {
        bad_config(source, "does not belong in a file. Remove it, and set a variable such as "
                           "ANTHROPIC_API_KEY");
    } else {
        bad_config(source, "is not a setting. See those of mathsolver --help");
    }
}

} // namespace

fs::path config_path() {
    const auto folder = base::user_folder("XDG_CONFIG_HOME", ".config");
    return folder.is_absolute() ? folder / "config.toml" : fs::path();
}

void apply_config(const fs::path& file, Arguments& arguments) {
    if (std::error_code unreachable; !fs::exists(file, unreachable)) {
        return;
    }
    const std::string text = base::read_text_file(file, "the config file", 1);
    // toml++ bounds the nesting of brackets, but overflows the stack on a key of many parts.
    if (std::ranges::count(text, '.') > 4000) {
        bad_config(file.string(), "has more than 4,000 dots, which no list of settings needs. "
                                  "Check that it is the right file");
    }
    toml::table table;
    try {
        table = toml::parse(text);
    } catch (const toml::parse_error& error) {
        // Its description quotes the file, where somebody may have put a key.
        bad_config(fmt::format("{}, line {}, column {}:", file.string(), error.source().begin.line,
                               error.source().begin.column),
                   "this is not TOML. Give each setting once, with text in straight quotes, as in: "
                   "model = \"my-model\"");
    }
    for (const auto& [key, value] : table) {
        apply_entry(std::string(key.str()), value, file, arguments);
    }
}

} // namespace mathsolver::cli
