// Which backend the options mean.

#include "sandbox/backends.hpp"

#include "base/os/system.hpp"
#include "base/text.hpp"
#include "config/settings.hpp"
#include "sandbox/local.hpp"
#include "sandbox/remote/providers.hpp"
#include "sandbox/remote/remote.hpp"

#include <fmt/format.h>

#include <climits>

namespace mathsolver {
namespace {

/// It becomes the name of a folder.
void require_valid_name(std::string_view name) {
    const auto is_plain = [](char c) { return base::is_letter(c) || base::is_digit(c); };
    const auto is_allowed = [&](char c) { return is_plain(c) || c == '-' || c == '_' || c == '.'; };
    if (name.empty() || name.size() > 64 || !is_plain(name[0]) ||
        !std::ranges::all_of(name, is_allowed)) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("\"{}\" cannot name a sandbox. Use up to 64 letters, digits, dots, "
                                "hyphens and underscores, starting with a letter or a digit.",
                                base::excerpt(name, 70)));
    }
}

bool needs_ours(const Options& options) {
    return !options.sandbox_name.empty() || !options.sandbox_packages.empty() ||
           (options.make_sandbox && options.sandbox.empty());
}

void require_ours(const Options& options) {
    config::validate(options);
    if (options.sandbox == "hosted" || options.sandbox == "none") {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("--sandbox {} cannot be named, given packages or driven by hand. "
                                "Use --sandbox local.",
                                options.sandbox));
    }
    if (!options.sandbox_name.empty()) {
        require_valid_name(options.sandbox_name);
    }
}

bool has_local() {
    return base::system_name() == "Linux";
}

void require_local() {
    if (!has_local()) {
        throw Error(ErrorKind::invalid_input,
                    "The local sandbox needs Linux. Use --sandbox docker or podman, a remote one "
                    "such as e2b or ssh, --sandbox hosted if the provider has one, or --sandbox "
                    "none to run no code.");
    }
}

} // namespace

void sandbox::require_rerun_possible() {
    if (!has_local()) {
        throw Error(ErrorKind::invalid_input,
                    "verify and --rerun repeat code in the local sandbox, which needs Linux. Leave "
                    "out --rerun, or copy the output folder to Linux and run verify there. "
                    "mathsolver check tests an answer on any system.");
    }
}

sandbox::Place sandbox::choose_place(const Options& options, bool model_has_hosted) {
    if (means_local(options, model_has_hosted)) {
        require_local();
    }
    if (options.rerun) {
        require_rerun_possible();
    }
    if (is_remote(options)) {
        require_ours(options);
        require_usable_provider(options);
        return Place::ours;
    }
    if (needs_ours(options)) {
        require_ours(options);
        return Place::ours;
    }
    if (options.sandbox == "hosted" || (options.sandbox.empty() && model_has_hosted)) {
        if (options.approve && options.tools.empty()) {
            throw Error(ErrorKind::invalid_input,
                        "The hosted sandbox runs code without asking, so it cannot be approved. "
                        "Add --sandbox local, or leave out --approve.");
        }
        return Place::hosted;
    }
    return options.sandbox == "none" ? Place::none : Place::ours;
}

bool sandbox::means_local(const Options& options, bool model_has_hosted) {
    return options.sandbox == "local" || (options.sandbox.empty() && !options.make_sandbox &&
                                          (needs_ours(options) || !model_has_hosted));
}

int sandbox::most_conversations(const Options& options) {
    return is_remote(options) && options.sandbox_name.empty() ? options.max_sandboxes : INT_MAX;
}

std::shared_ptr<Sandbox> open_sandbox(const asio::any_io_executor& executor,
                                      const Options& options) {
    return sandbox::open_with(nullptr, executor, options);
}

std::shared_ptr<Sandbox> sandbox::open_with(const std::shared_ptr<Launcher>& launcher,
                                            const asio::any_io_executor& executor,
                                            const Options& options) {
    require_ours(options);
    if (sandbox::is_remote(options)) {
        sandbox::require_usable_provider(options);
        return sandbox::make_remote(executor, options);
    }
    if (!options.make_sandbox || !options.sandbox.empty()) {
        require_local();
        return sandbox::make_local(executor, options, launcher);
    }
    auto made = options.make_sandbox();
    if (!made) {
        throw Error(ErrorKind::sandbox, "Options::make_sandbox returned no sandbox.");
    }
    return made;
}

Task<std::vector<NamedSandbox>> list_sandboxes(Options options) {
    require_ours(options);
    if (!sandbox::is_remote(options)) {
        if (!has_local()) {
            co_return std::vector<NamedSandbox>();
        }
        co_return co_await base::throwing_only_error(sandbox::list_local(std::move(options)));
    }
    const std::vector<RemoteSandboxInfo> remote = co_await list_remote_sandboxes(options);
    std::vector<NamedSandbox> sandboxes;
    sandboxes.reserve(remote.size());
    for (const RemoteSandboxInfo& sandbox : remote) {
        sandboxes.push_back({sandbox.name, sandbox.in_use, sandbox.expires_in});
    }
    co_return sandboxes;
}

RemoteSandboxInfo::RemoteSandboxInfo() = default;

Task<std::vector<RemoteSandboxInfo>> list_remote_sandboxes(Options options) {
    require_ours(options);
    co_return co_await base::throwing_only_error(sandbox::list_remote(std::move(options)));
}

Task<> delete_sandbox(Options options, std::string name) {
    require_valid_name(name);
    options.sandbox_name = std::move(name);
    require_ours(options);
    if (!sandbox::is_remote(options)) {
        require_local();
        co_await base::throwing_only_error(sandbox::delete_local(options));
        co_return;
    }
    const bool existed = co_await base::throwing_only_error(sandbox::delete_remote(options));
    if (!existed) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("There is no sandbox named \"{}\" at {}. It may have expired. See "
                                "mathsolver sandbox list.",
                                options.sandbox_name, options.sandbox));
    }
}

} // namespace mathsolver
