#include "config/environment.hpp"

#include "base/os/system.hpp"
#include "base/text.hpp"
#include "config/providers.hpp"
#include "config/settings.hpp"

#include <mathsolver/error.hpp>

#include <array>
#include <cstdlib>

namespace mathsolver {
namespace {

/// The first of the variables that is set and not blank.
std::string variable(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const char* value = std::getenv(name);
        if (value != nullptr && !base::trim(value).empty()) {
            return std::string(base::trim(value));
        }
    }
    return "";
}

/// Whether a sandbox provider's own client reads it.
bool is_sandbox_variable(std::string_view name) {
    constexpr std::array prefixes{"E2B_",       "DAYTONA_",   "RUNLOOP_",   "VERCEL_",
                                  "LANGSMITH_", "MODAL_",     "AWS_",       "OPENSHELL_",
                                  "DOCKER_",    "CONTAINER_", "CONTAINERS_"};
    return base::is_one_of(name, {"SSH_AUTH_SOCK", "LANGCHAIN_API_KEY", "LANGCHAIN_ENDPOINT"}) ||
           std::ranges::any_of(prefixes,
                               [&](const char* start) { return name.starts_with(start); });
}

std::string variable_name(std::string_view setting) {
    std::string name = "MATHSOLVER_";
    for (const char c : setting) {
        name += c == '-' ? '_' : static_cast<char>(c - 'a' + 'A');
    }
    return name;
}

std::vector<std::pair<std::string, std::string>> read_headers(const std::string& lines) {
    std::vector<std::pair<std::string, std::string>> headers;
    for (const auto line : base::split(lines, '\n')) {
        const auto colon = line.find(':');
        if (colon != std::string_view::npos) {
            headers.emplace_back(base::trim(line.substr(0, colon)),
                                 base::trim(line.substr(colon + 1)));
        } else if (!base::trim(line).empty()) {
            // The line is not quoted, since it may be a secret.
            throw Error(ErrorKind::invalid_input,
                        "A line of ANTHROPIC_CUSTOM_HEADERS has no colon. Write each header as "
                        "\"Name: value\".");
        }
    }
    return headers;
}

} // namespace

void config::apply_environment(Options& options) {
    options.api_key = variable({"ANTHROPIC_API_KEY"});
    options.auth_token = variable({"ANTHROPIC_AUTH_TOKEN"});
    if (auto url = variable({"ANTHROPIC_BASE_URL"}); !url.empty()) {
        options.base_url = std::move(url);
    }
    options.headers = read_headers(variable({"ANTHROPIC_CUSTOM_HEADERS"}));
    options.https_proxy = variable({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"});
    options.http_proxy = variable({"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"});
    options.no_proxy = variable({"no_proxy", "NO_PROXY"});

    for (const std::string& entry : base::own_environment()) {
        const std::string name = entry.substr(0, entry.find('='));
        auto value = variable({name.c_str()});
        if (!value.empty() && is_sandbox_variable(name)) {
            options.sandbox_credentials[name] = std::move(value);
        } else if (!value.empty() && config::is_model_variable(name)) {
            options.provider_variables[name] = std::move(value);
        }
    }
    for (const auto& setting : config::settings()) {
        const auto name = variable_name(setting.name);
        if (const auto text = variable({name.c_str()}); !text.empty()) {
            config::apply(setting, text, name, options);
        }
    }
}

Options Options::from_environment() {
    Options options;
    config::apply_environment(options);
    return options;
}

} // namespace mathsolver
