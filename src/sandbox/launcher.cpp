#include "sandbox/launcher.hpp"

#include "base/text.hpp"
#include "cas/worker_pool.hpp"
#include "sandbox/runtime.hpp"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/core.h>

#include <unistd.h>

namespace mathsolver::sandbox {
namespace {

constexpr std::size_t longest_reply = std::size_t{128} << 20;

/// The launcher expands the tilde.
std::string user_folder(const char* variable, const char* otherwise, const char* name) {
    const char* value = std::getenv(variable);
    return fmt::format("{}/mathsolver/{}", value != nullptr && *value == '/' ? value : otherwise,
                       name);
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

/// The launcher's own, for Python and pip. None of it reaches the sandbox.
std::vector<std::string> host_environment() {
    auto variables = base::inherit_variables(
        {"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "PYENV_ROOT", "PYENV_VERSION",
         "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "http_proxy",
         "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"});
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (std::string_view(*variable).starts_with("PIP_")) {
            variables.emplace_back(*variable);
        }
    }
    variables.emplace_back("LC_ALL=C.UTF-8");
    return variables;
}

Error unusable_python(const Options& options, std::string_view reason) {
    return {ErrorKind::sandbox,
            fmt::format("The local sandbox cannot start with the Python {} ({}). Run scripts/run "
                        "to set one up, or name version 3.10 or later with --python.",
                        base::printable(cas::find_python(options).string()), reason)};
}

json::object opening(std::string_view action, const Options& options) {
    return {{"action", action},
            {"sources", runtime_sources(true)},
            {"store", user_folder("XDG_STATE_HOME", "~/.local/state", "sandboxes")},
            {"cache", user_folder("XDG_CACHE_HOME", "~/.cache", "packages")},
            {"name", options.sandbox_name},
            {"ttl", options.sandbox_ttl.count()},
            {"packages", requirements_in(options.sandbox_packages)},
            {"limits", json::object{{"memory", options.sandbox_memory},
                                    {"disk", options.sandbox_disk},
                                    {"processes", options.sandbox_processes}}}};
}

} // namespace

Launcher::Launcher(const asio::any_io_executor& executor, const Options& options)
    : options_(options), reader_done_(executor, Clock::time_point::max()) {
    base::Command command;
    command.arguments = {cas::find_python(options).string(), "-I", "-c",
                         std::string(boot_script())};
    command.environment = host_environment();
    try {
        process_ = std::make_unique<base::ChildProcess>(executor, command);
    } catch (const std::system_error& error) {
        throw unusable_python(options, error.code().message());
    }
}

Task<json::value> Launcher::begin(std::string_view action) {
    const std::string request = base::write_json(opening(action, options_)) + "\n";
    co_await process_->write(request);
    const auto line = co_await process_->read_line(longest_reply);
    json::value reply = base::parse_json(line.value_or("")).value_or(nullptr);
    if (!reply.is_object()) {
        throw unusable_python(options_, "it ended at once");
    }
    if (const auto code = base::string_field(reply, "error"); !code.empty()) {
        const bool misnamed = code == "not_found";
        throw Error(misnamed ? ErrorKind::invalid_input : ErrorKind::sandbox,
                    base::printable(base::string_field(reply, "message")));
    }
    ready_ = reply.get_object().contains("ready");
    co_return reply;
}

Task<json::value> Launcher::call(json::object request) {
    const std::int64_t number = ++requests_;
    co_await base::with_cleanup(exchange(number, std::move(request)),
                                call_off_unless_answered(number));
    json::value reply = std::move(replies_[number]);
    replies_.erase(number);
    co_return reply;
}

Task<> Launcher::send(json::object message) {
    // The first newline ends what a cancelled sender may have left.
    const std::string line = "\n" + base::write_json(std::move(message)) + "\n";
    const auto turn = co_await writing_.acquire();
    co_await process_->write(line);
}

Task<> Launcher::exchange(std::int64_t number, json::object request) {
    json::object message;
    message["id"] = number;
    message["request"] = std::move(request);
    co_await send(std::move(message));
    while (!ended_ && !replies_.contains(number)) {
        if (reading_) {
            // If we were cancelled rather than woken, the next co_await throws.
            boost::system::error_code woken;
            co_await reader_done_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
        } else {
            co_await read_for_all();
        }
    }
}

Task<> Launcher::read_for_all() {
    const auto hand_over = [](Launcher* self) {
        self->reading_ = false;
        self->reader_done_.cancel();
    };
    reading_ = true;
    const std::unique_ptr<Launcher, decltype(hand_over)> turn(this, hand_over);

    const auto line = co_await process_->read_line(longest_reply);
    json::value message = base::parse_json(line.value_or("")).value_or(nullptr);
    if (const auto number = base::integer_field(message, "id")) {
        replies_[*number] = std::move(message.get_object()["reply"]);
    } else {
        ended_ = true;
        expired_ = !base::field(message, "expired").is_null();
    }
}

Task<> Launcher::call_off_unless_answered(std::int64_t number) {
    if (ended_ || replies_.contains(number)) {
        co_return;
    }
    json::object message;
    message["id"] = number;
    co_await base::race(send(std::move(message)), base::sleep_for(Seconds(1)));
}

Task<> Launcher::end() {
    ended_ = true;
    process_->close_input();
    // One that is not ready may be installing packages, which is not worth waiting for.
    const Seconds grace(ready_ ? 10 : 1);
    co_await base::race(await_exit(), base::sleep_for(grace));
    process_->kill();
    co_await await_exit();
}

Task<> Launcher::await_exit() {
    co_await process_->wait();
}

} // namespace mathsolver::sandbox
