#include "sandbox/launcher.hpp"

#include "base/os/user_folder.hpp"
#include "base/os/wheel_folder.hpp"
#include "base/text.hpp"
#include "cas/python.hpp"
#include "sandbox/runtime.hpp"

#include <fmt/format.h>

namespace mathsolver::sandbox {
namespace {

constexpr std::size_t longest_reply = std::size_t{128} << 20;

/// With no HOME, the launcher finds the home folder from the tilde.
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

json::object opening(std::string_view action, const Options& options) {
    return {{"action", action},
            {"sources", runtime_sources(true)},
            {"store", folder_for("sandboxes", "XDG_STATE_HOME", ".local/state")},
            {"cache", folder_for("packages", "XDG_CACHE_HOME", ".cache")},
            {"name", options.sandbox_name},
            {"ttl", options.sandbox_ttl.count()},
            {"packages", requirements_in(options.sandbox_packages)},
            {"limits", json::object{{"memory", options.sandbox_memory},
                                    {"disk", options.sandbox_disk},
                                    {"processes", options.sandbox_processes}}}};
}

} // namespace

Launcher::Launcher(const asio::any_io_executor& executor, const Options& options)
    : options_(options), reader_done_(executor) {
    base::Command command;
    command.arguments = {cas::find_python(options).string(), "-I", "-c",
                         std::string(boot_script())};
    command.environment = cas::pip_variables(); // None of it reaches the sandbox.
    if (const auto& wheel = base::wheel_folder(); !wheel.empty()) {
        command.environment.push_back("WHEEL_BWRAP=" + (wheel / "bwrap").string());
    }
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
                                cancel_unless_answered(number));
    json::value reply = std::move(replies_[number]);
    replies_.erase(number);
    co_return reply;
}

Task<> Launcher::send(json::object message) {
    // The first newline ends any partial line left by a cancelled write.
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
            co_await reader_done_.wait();
        } else {
            co_await read_replies();
        }
    }
}

Task<> Launcher::read_replies() {
    const auto hand_over = [](Launcher* self) {
        self->reading_ = false;
        self->reader_done_.notify();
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

Task<> Launcher::cancel_unless_answered(std::int64_t number) {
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
    status_ = co_await process_->wait();
}

} // namespace mathsolver::sandbox
