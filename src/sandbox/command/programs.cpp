// Which program a backend's name stands for, and what it is started with.

#include "sandbox/command/programs.hpp"

#include "base/embedded.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "cas/python.hpp"
#include "config/providers.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/format.h>

#include <array>

namespace mathsolver::sandbox {
namespace {

struct Shipped {
    std::string_view backend;
    std::string_view module; ///< Of src/python/mathsolver_bridges.
    std::string_view endpoint_variable;
};

constexpr std::array<Shipped, 6> shipped_bridges{{
    {"ssh", "ssh", ""},
    {"docker", "containers", "DOCKER_HOST"},
    {"podman", "containers", "CONTAINER_HOST"},
    {"openshell", "openshell", "OPENSHELL_GATEWAY"},
    {"modal", "modal_sdk", "MODAL_SERVER_URL"},
    {"agentcore", "agentcore", "AWS_REGION"},
}};

const Shipped* find_shipped(const Options& options) {
    const auto* found = std::ranges::find(shipped_bridges, options.sandbox, &Shipped::backend);
    return found == shipped_bridges.end() ? nullptr : found;
}

std::string bridge_sources() {
    constexpr std::string_view root = "python/";
    json::object sources = runtime_sources(true);
    for (const auto& file : base::embedded_files()) {
        if (file.path.starts_with("python/mathsolver_bridges/")) {
            sources[file.path.substr(root.size())] = file.content;
        }
    }
    return base::write_json(std::move(sources)) + "\n";
}

/// An SDK that refuses a key with a stray character in it quotes the key with that one escaped, so
/// the parts around it must be known too.
config::Redactor redactor_of_parts(const Options& options) {
    Options parts = options;
    for (const auto& variable : options.sandbox_credentials) {
        std::string value = variable.second;
        std::ranges::replace_if(
            value, [](char c) { return c < ' ' || c > '~' || base::is_one_of(c, "\\'"); }, '\n');
        for (const std::string_view part : base::split(value, '\n')) {
            const auto name =
                fmt::format("{}_{}", parts.sandbox_credentials.size(), variable.first);
            parts.sandbox_credentials[name] = part;
        }
    }
    return config::Redactor(parts);
}

/// We cannot know which variables a provider or an ssh configuration needs, so it gets all but
/// those that belong to the model.
HelperProgram with_environment(Options options) {
    auto& variables = options.sandbox_credentials;
    for (const std::string& text : base::own_environment()) {
        if (const auto equals = text.find('='); equals != std::string_view::npos) {
            variables.emplace(text.substr(0, equals), text.substr(equals + 1));
        }
    }
    Options model = options;
    model.sandbox_credentials.clear();
    const config::Redactor model_keys(model);

    base::Command command;
    for (const auto& [name, value] : variables) {
        // A local server's key may be a word such as "lm-studio", and so part of a folder's name.
        const bool holds_key =
            !base::is_one_of(name, {"PATH", "HOME"}) && model_keys.finds_secret(value);
        if (!holds_key && !config::is_model_variable(name) && !name.starts_with("MATHSOLVER_")) {
            command.environment.push_back(fmt::format("{}={}", name, value));
        }
    }
    return {command, redactor_of_parts(options)};
}

} // namespace

HelperProgram choose_program(const Options& options) {
    if (options.sandbox == "ssh" && options.sandbox_endpoint.empty()) {
        throw Error(ErrorKind::invalid_input, "--sandbox ssh needs a destination. Add "
                                              "--sandbox-endpoint USER@HOST, or a name from your "
                                              "ssh configuration.");
    }
    HelperProgram program = with_environment(options);
    if (const Shipped* shipped = find_shipped(options)) {
        const std::string python = cas::find_python(options).string();
        const std::string boot(base::embedded_file("python/mathsolver_bridges/boot.py"));
        const std::string module(shipped->module);
        program.command.arguments = {python, "-I", "-Xutf8", "-c", boot, module, options.sandbox};
        program.first_input = bridge_sources();
        program.title = fmt::format("The {} backend", options.sandbox);
        program.remedy = fmt::format("It runs in the Python {}. {}", base::printable(python),
                                     cas::python_remedy(options));
    } else if (options.sandbox_command.empty()) {
        throw Error(ErrorKind::invalid_input,
                    "--sandbox command needs a program. Add --sandbox-command PROGRAM.");
    } else {
        program.command.arguments = {options.sandbox_command};
        program.title = "The sandbox program " + base::excerpt(options.sandbox_command, 200);
        program.remedy = "--sandbox-command takes one executable file, by its path or its name on "
                         "PATH, with no arguments. A script needs a #! line.";
    }
    return program;
}

std::string endpoint_in_variables(const Options& options) {
    const Shipped* shipped = find_shipped(options);
    const auto& variables = options.sandbox_credentials;
    const auto found =
        variables.find(shipped != nullptr ? std::string(shipped->endpoint_variable) : "");
    return found == variables.end() ? "" : found->second;
}

} // namespace mathsolver::sandbox
