#include "sandbox/local.hpp"

#include "sandbox/channel.hpp"
#include "sandbox/launcher.hpp"
#include "sandbox/runtime.hpp"

namespace mathsolver::sandbox {
namespace {

Task<json::value> manage(std::string_view action, Options options) {
    const auto executor = co_await asio::this_coro::executor;
    Launcher launcher(executor, options);
    json::value reply;
    co_await base::with_cleanup(base::store_in(reply, launcher.manage(action, options)),
                                launcher.end());
    co_return reply;
}

/// Every monitor starts by removing the folders that killed monitors left behind.
Task<> clear_up_after_crash(Launcher& launcher, const Options& options) {
    json::value listed;
    try {
        co_await base::race(base::store_in(listed, launcher.manage("list", options)),
                            base::sleep_for(Seconds(5)));
    } catch (const Error&) {
        co_return; // It is left to the next.
    }
}

class LocalSandbox final : public Sandbox, public ResidentRuntime {
public:
    LocalSandbox(const asio::any_io_executor& executor, Options options,
                 std::shared_ptr<Launcher> shared)
        : options_(std::move(options)), owns_launcher_(shared == nullptr),
          launcher_(shared ? std::move(shared) : std::make_shared<Launcher>(executor, options_)) {}

    Task<Execution> execute(std::string command, Seconds timeout) override {
        return run_command(*this, std::move(command), timeout);
    }

    Task<json::value> call(json::object request, Seconds timeout) override {
        for (;;) {
            const std::shared_ptr<Channel> channel = co_await started();
            json::value reply;
            co_await base::race(base::store_in(reply, channel->call(request)),
                                base::sleep_for(timeout + grace_period));
            if (reply.is_object()) {
                co_return reply;
            }
            if (!channel->has_expired()) {
                co_await channel->end();
                co_return error_reply("failed", "The sandbox ended before this was finished. The "
                                                "next call starts it again.");
            }
        }
    }

    Task<> close() override {
        co_await end_channel();
        if (owns_launcher_) {
            co_await launcher_->end();
        }
    }

private:
    Task<> end_channel() {
        if (const auto channel = std::exchange(channel_, nullptr)) {
            co_await channel->end();
            if (channel->was_killed() && options_.sandbox_name.empty()) {
                co_await clear_up_after_crash(*launcher_, options_);
            }
        }
    }

    Task<std::shared_ptr<Channel>> started() {
        const auto turn = co_await starting_.acquire();
        if (channel_ && channel_->is_ready()) {
            co_return channel_;
        }
        co_await end_channel();
        const std::shared_ptr<Channel> channel = co_await launcher_->open(options_);
        channel_ = channel;
        co_await channel->begin(monitor_job("run", options_));
        co_return channel;
    }

    Options options_;
    bool owns_launcher_;
    std::shared_ptr<Launcher> launcher_;
    base::Semaphore starting_{1};
    std::shared_ptr<Channel> channel_;
};

} // namespace

std::shared_ptr<Sandbox> make_local(const asio::any_io_executor& executor, const Options& options,
                                    std::shared_ptr<Launcher> launcher) {
    return std::make_shared<LocalSandbox>(executor, options, std::move(launcher));
}

Task<std::vector<NamedSandbox>> list_local(Options options) {
    const json::value reply = co_await manage("list", std::move(options));
    std::vector<NamedSandbox> sandboxes;
    for (const auto& entry : base::array_field(reply, "sandboxes")) {
        sandboxes.push_back({std::string(base::string_field(entry, "name")),
                             base::field(entry, "in_use") == true,
                             std::chrono::seconds(base::integer_field(entry, "left").value_or(0))});
    }
    co_return sandboxes;
}

Task<> delete_local(Options options) {
    co_await manage("delete", std::move(options));
}

} // namespace mathsolver::sandbox
