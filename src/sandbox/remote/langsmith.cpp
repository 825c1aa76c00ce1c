// LangSmith. Its TTL is idle time in whole minutes, and only a request to the sandbox resets it.

#include "base/text.hpp"
#include "sandbox/remote/framing.hpp"
#include "sandbox/remote/http_provider.hpp"

namespace mathsolver::sandbox {
namespace {

/// The variable is shared with LangSmith's other services, and may end in the prefix of one.
std::string langsmith_endpoint(const Options& options) {
    std::string root = provider_variable(options, {"LANGSMITH_ENDPOINT", "LANGCHAIN_ENDPOINT"},
                                         "https://api.smith.langchain.com");
    for (const std::string_view suffix : {"/", "/api/v1", "/api"}) {
        if (root.ends_with(suffix)) {
            root.erase(root.size() - suffix.size());
        }
    }
    return root + "/api/v2/sandboxes";
}

class LangSmith final : public HttpProvider {
public:
    LangSmith(const Options& options, const std::string& name)
        : HttpProvider({"LangSmith", "X-Api-Key", "LANGSMITH_API_KEY",
                        provider_variable(options, {"LANGSMITH_API_KEY", "LANGCHAIN_API_KEY"}),
                        langsmith_endpoint(options)},
                       options, name) {}

    [[nodiscard]] std::string why_network_is_open() const override {
        return "LangSmith filters a sandbox's traffic by lists of hosts, and we know of no setting "
               "that is sure to block all of it.";
    }

    Task<> create(Seconds ttl) override {
        json::object request{{"name", name()},
                             {"wait_for_ready", false},
                             {"labels", json::object{{"created-by", "mathsolver"}}},
                             {"idle_ttl_seconds", 60 * whole(ttl, Seconds(60))},
                             {"delete_after_stop_seconds", 60}}; // Zero would mean never.
        if (const std::string& image = options().sandbox_image; !image.empty()) {
            const bool is_uuid = image.size() == 36 && image[8] == '-' &&
                                 image.find_first_not_of("0123456789abcdef-") == std::string::npos;
            request[is_uuid ? "snapshot_id" : "snapshot_name"] = image;
        }
        Exchange exchange = to("POST", "/boxes");
        exchange.request.may_repeat = false;
        exchange.set_json(request);
        co_await ask(exchange);
        box_ = std::move(exchange.reply);
    }

    Task<bool> find() override {
        Exchange exchange = to("GET", "/boxes/" + name());
        co_await look(exchange);
        box_ = std::move(exchange.reply);
        co_return base::is_one_of(status(), {"provisioning", "ready"});
    }

    Task<> await_ready(Seconds /*ttl*/) override {
        while (status() == "provisioning") {
            co_await base::sleep_for(start_poll);
            co_await find();
        }
        if (status() != "ready") {
            throw failed_to_start(status(), base::string_field(box_, "status_message"));
        }
        dataplane_ = required(box_, "dataplane_url");
    }

    Task<Execution> execute(std::string command, Seconds timeout) override {
        Exchange exchange = to("POST", "/execute", dataplane_);
        exchange.request.may_repeat = false;
        exchange.work = timeout;
        exchange.set_json({{"command", command},
                           {"timeout", whole(timeout, Seconds(1))},
                           {"shell", "/bin/bash"}});
        co_await ask_sandbox(exchange);
        Execution execution;
        execution.output = base::string_field(exchange.reply, "stdout");
        execution.output += base::string_field(exchange.reply, "stderr");
        execution.exit_code = exit_code_in(exchange.reply, "exit_code");
        co_return execution;
    }

    Task<bool> upload(std::string path, std::string_view content) override {
        Exchange exchange = to("POST", "/upload?path=" + net::encode_segment(path), dataplane_);
        exchange.set_file(content);
        return store(std::move(exchange));
    }

    Task<bool> download(std::string path, std::string& content, std::size_t most_bytes) override {
        return fetch(to("GET", "/download?path=" + net::encode_segment(path), dataplane_), content,
                     most_bytes);
    }

    Task<> renew(Seconds /*ttl*/) override {
        const std::string nothing = "true";
        co_await execute(nothing, Seconds(10));
    }

    Task<bool> remove() override {
        Exchange exchange = to("DELETE", "/boxes/" + name());
        co_return co_await look(exchange);
    }

private:
    [[nodiscard]] std::string_view status() const { return base::string_field(box_, "status"); }

    json::value box_; ///< As last described.
    std::string dataplane_;
};

} // namespace

std::unique_ptr<Provider> make_langsmith(const Options& options, const std::string& name) {
    return std::make_unique<LangSmith>(options, name);
}

} // namespace mathsolver::sandbox
