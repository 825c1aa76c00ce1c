// Daytona. Its TTL is idle time in minutes, and a sandbox is deleted as soon as it stops.

#include "base/text.hpp"
#include "sandbox/remote/framing.hpp"
#include "sandbox/remote/http_provider.hpp"

namespace mathsolver::sandbox {
namespace {

class Daytona final : public HttpProvider {
public:
    Daytona(const Options& options, const std::string& name)
        : HttpProvider(
              {"Daytona", "Authorization", "DAYTONA_API_KEY",
               provider_variable(options, {"DAYTONA_API_KEY"}),
               provider_variable(options, {"DAYTONA_API_URL"}, "https://app.daytona.io/api")},
              options, name) {}

    Task<> create(Seconds ttl) override {
        json::object request{{"name", name()},
                             {"labels", json::object{{"created-by", "mathsolver"}}},
                             {"autoStopInterval", whole(ttl, Seconds(60))},
                             {"autoDeleteInterval", 0},
                             {"networkBlockAll", !options().sandbox_network}};
        if (!options().sandbox_image.empty()) {
            request["snapshot"] = options().sandbox_image;
        }
        if (const auto target = provider_variable(options(), {"DAYTONA_TARGET"}); !target.empty()) {
            request["target"] = target;
        }
        Exchange exchange = to("POST", "/sandbox");
        exchange.request.may_repeat = false;
        exchange.work = Seconds(60);
        exchange.set_json(request);
        co_await ask(exchange);
        sandbox_ = std::move(exchange.reply);
        id_ = required(sandbox_, "id");
    }

    Task<bool> find() override {
        Exchange exchange = to("GET", route());
        const bool exists = co_await look(exchange);
        sandbox_ = std::move(exchange.reply);
        if (!exists || has_ended()) {
            co_return false;
        }
        id_ = required(sandbox_, "id");
        co_return true;
    }

    Task<> await_ready(Seconds /*ttl*/) override {
        while (state() != "started") {
            if (has_ended()) {
                throw failed_to_start(state(), base::string_field(sandbox_, "errorReason"));
            }
            co_await base::sleep_for(start_poll);
            co_await find();
        }
        // An account's own network rules can override the request.
        if (!options().sandbox_network && base::field(sandbox_, "networkBlockAll") == false) {
            throw Error(ErrorKind::sandbox, "Daytona did not block this sandbox's network. Add "
                                            "--sandbox-network to use it all the same.");
        }
        toolbox_ = required(sandbox_, "toolboxProxyUrl");
    }

    Task<Execution> execute(std::string command, Seconds timeout) override {
        Exchange exchange = to_toolbox("POST", "/process/execute");
        exchange.request.may_repeat = false;
        exchange.work = timeout;
        // Left out, the timeout would be ten seconds.
        exchange.set_json({{"command", command}, {"timeout", whole(timeout, Seconds(1))}});
        co_await ask_sandbox(exchange);
        Execution execution;
        execution.output = base::string_field(exchange.reply, "result");
        execution.exit_code = exit_code_in(exchange.reply, "exitCode");
        co_return execution;
    }

    Task<bool> upload(std::string path, std::string_view content) override {
        Exchange exchange =
            to_toolbox("POST", "/files/upload-v2?path=" + net::encode_segment(path));
        exchange.set_file(content);
        return store(std::move(exchange));
    }

    Task<bool> download(std::string path, std::string& content, std::size_t most_bytes) override {
        return fetch(to_toolbox("GET", "/files/download?path=" + net::encode_segment(path)),
                     content, most_bytes);
    }

    Task<> renew(Seconds /*ttl*/) override {
        Exchange exchange = to("POST", route() + "/last-activity");
        exchange.set_json(json::object());
        co_await ask_sandbox(exchange);
    }

    Task<bool> remove() override {
        Exchange exchange = to("DELETE", route());
        // It refuses while the sandbox is changing state, as in starting.
        for (;;) {
            try {
                co_return co_await look(exchange);
            } catch (const Error&) {
                if (exchange.head.status != 400 && exchange.head.status != 409) {
                    throw;
                }
            }
            co_await find();
            if (base::is_one_of(state(), {"", "destroying", "destroyed"})) {
                co_return false;
            }
            co_await base::sleep_for(start_poll * 2);
        }
    }

private:
    [[nodiscard]] std::string route() const {
        return "/sandbox/" + net::encode_segment(id_.empty() ? name() : id_);
    }

    [[nodiscard]] std::string_view state() const { return base::string_field(sandbox_, "state"); }

    [[nodiscard]] bool has_ended() const {
        return base::is_one_of(state(),
                               {"", "destroyed", "destroying", "stopped", "stopping", "error",
                                "build_failed", "archived", "archiving", "paused", "pausing"});
    }

    [[nodiscard]] Exchange to_toolbox(std::string_view method, const std::string& route) const {
        return to(method, "/" + net::encode_segment(id_) + route, toolbox_);
    }

    json::value sandbox_; ///< As last described.
    std::string id_;
    std::string toolbox_;
};

} // namespace

std::unique_ptr<Provider> make_daytona(const Options& options, const std::string& name) {
    return std::make_unique<Daytona>(options, name);
}

} // namespace mathsolver::sandbox
