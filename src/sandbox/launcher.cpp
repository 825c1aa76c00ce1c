#include "sandbox/launcher.hpp"

#include "base/os/platform.hpp"
#include "base/os/user_folder.hpp"
#include "base/os/wheel_folder.hpp"
#include "base/text.hpp"
#include "cas/python.hpp"
#include "sandbox/channel.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/format.h>

namespace mathsolver::sandbox {
namespace {

/// A template costs more than a sandbox, so a solve and its second opinion do without.
constexpr int sandboxes_before_template = 2;

/// In MiB. A fork starts with the template's address space, which counts against the limit.
constexpr int least_memory_for_template = 384;

/// With no HOME, the launcher looks the tilde up in the user database.
std::string folder_for(const char* name, const char* variable, const char* usual) {
    const auto ours = base::user_folder(variable, usual);
    return ours.empty() ? fmt::format("~/{}/mathsolver/{}", usual, name) : (ours / name).string();
}

/// Commas and spaces separate them, except the comma in `numba>=0.59,<1` or `a[b,c]`.
json::array requirements_in(std::string_view list) {
    json::array requirements;
    std::string current;
    const auto finish = [&] {
        if (!current.empty()) {
            requirements.emplace_back(std::exchange(current, ""));
        }
    };
    for (std::size_t i = 0; i < list.size(); ++i) {
        const bool in_extras =
            current.find('[') != std::string::npos && current.find(']') == std::string::npos;
        const bool joins = in_extras || list.substr(i + 1, 1).find_first_of("<>=!~") == 0;
        if (base::is_space(list[i]) || (list[i] == ',' && !joins)) {
            finish();
        } else {
            current += list[i];
        }
    }
    finish();
    return requirements;
}

Error unusable_python(const Options& options, std::string_view reason) {
    return {ErrorKind::sandbox,
            fmt::format("The local sandbox cannot start with the Python {} ({}). {}",
                        base::printable(cas::find_python(options).string()), reason,
                        cas::python_remedy(options))};
}

Task<> await_exit(base::ChildProcess& process) {
    co_await process.wait();
}

} // namespace

json::object monitor_job(std::string_view action, const Options& options) {
    return {{"action", action},
            {"store", folder_for("sandboxes", "XDG_STATE_HOME", ".local/state")},
            {"name", options.sandbox_name},
            {"ttl", options.sandbox_ttl.count()},
            {"limits", json::object{{"memory", options.sandbox_memory},
                                    {"disk", options.sandbox_disk},
                                    {"processes", options.sandbox_processes}}}};
}

Launcher::Launcher(asio::any_io_executor executor, Options options)
    : executor_(std::move(executor)), options_(std::move(options)) {}

Task<> Launcher::require_usable() {
    if (is_usable_) {
        co_return;
    }
    const auto turn = co_await trying_.acquire();
    if (!is_usable_) {
        co_await manage("try", options_);
        is_usable_ = true;
    }
}

Task<std::shared_ptr<Channel>> Launcher::open(const Options& options) {
    expects_many_ = expects_many_ || ++opened_ > sandboxes_before_template;
    return connect(expects_many_ && options.sandbox_memory >= least_memory_for_template);
}

Task<json::value> Launcher::manage(std::string_view action, const Options& options) {
    json::object job = monitor_job(action, options);
    const std::shared_ptr<Channel> channel = co_await connect(false);
    json::value reply;
    co_await base::with_cleanup(base::store_in(reply, channel->begin(std::move(job))),
                                channel->end());
    co_return reply;
}

Task<std::shared_ptr<Channel>> Launcher::connect(bool from_template) {
    const auto turn = co_await connecting_.acquire();
    std::array<base::Descriptor, 2> ends;
    if (const int error = base::make_socket_pair(ends); error != 0) {
        throw base::to_error(
            std::make_exception_ptr(std::system_error(error, std::generic_category())));
    }
    const char tag = from_template ? 't' : 'p';
    bool is_passed = false;
    if (process_) {
        is_passed = co_await process_->pass(tag, ends[1]);
    }
    if (!is_passed) {
        co_await start();
        co_await process_->pass(tag, ends[1]); // If this fails too, the channel is found closed.
    }
    co_return std::make_shared<Channel>(executor_, std::move(ends[0]), process_);
}

Task<> Launcher::start() {
    process_.reset();
    base::Command command;
    command.arguments = {cas::find_python(options_).string(), "-I", "-c",
                         std::string(boot_script())};
    command.environment = cas::pip_variables(); // None of it reaches a sandbox.
    if (const auto& wheel = base::wheel_folder(); !wheel.empty()) {
        command.environment.push_back("WHEEL_BWRAP=" + (wheel / "bwrap").string());
    }
    std::shared_ptr<base::ChildProcess> process;
    try {
        process = std::make_shared<base::ChildProcess>(executor_, command);
    } catch (const std::system_error& error) {
        throw unusable_python(options_, error.code().message());
    }
    json::object setup;
    setup["sources"] = runtime_sources(true);
    setup["packages"] = requirements_in(options_.sandbox_packages);
    setup["cache"] = folder_for("packages", "XDG_CACHE_HOME", ".cache");
    const std::string line = base::write_json(std::move(setup)) + "\n";
    co_await process->write(line);
    const auto greeting = co_await process->read_line(std::size_t{1} << 20);
    if (greeting != "{}") {
        throw unusable_python(options_, "it ended at once");
    }
    process_ = std::move(process);
}

Task<> Launcher::end() {
    if (const auto process = std::exchange(process_, nullptr)) {
        process->close_input();
        co_await base::race(await_exit(*process), base::sleep_for(Seconds(1)));
    }
}

} // namespace mathsolver::sandbox
