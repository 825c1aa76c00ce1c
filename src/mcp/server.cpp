#include "mcp/server.hpp"

#include "base/async/task_group.hpp"
#include "mcp/results.hpp"
#include "mcp/stdio.hpp"

namespace mathsolver::mcp {
namespace {

/// Past this much that the client has not taken, we take nothing more from it.
constexpr std::size_t max_backlog = std::size_t{16} << 20;

/// A closed pipe is how a host says goodbye, and nobody should pay for an answer that is not read.
constexpr Seconds model_grace{5};

struct ClientLeft : std::exception {};

class Server {
public:
    Server(const asio::any_io_executor& executor, ToolRunner& tools, int input, int output)
        : tools_(tools), session_(tools.catalogue()), group_(executor), changed_(executor),
          input_(input), output_(output), input_is_file_(is_regular_file(input)) {}

    Task<> run(Task<> set_up) {
        try {
            co_await group_.run(read_and_drain(std::move(set_up)));
        } catch (const ClientLeft&) {
            co_return;
        }
    }

private:
    struct Running {
        std::size_t task = 0;
        bool asks_a_model = false;
    };

    Task<> read_and_drain(Task<> set_up) {
        std::vector<std::size_t> helpers;
        helpers.push_back(group_.spawn(tools_.prepare(std::move(set_up))));
        helpers.push_back(group_.spawn(write_output()));
        co_await read_input();
        if (!input_is_file_) {
            helpers.push_back(group_.spawn(stop_paying()));
        }
        while (!running_.empty() || backlog_ > 0) {
            co_await changed_.wait();
        }
        for (const std::size_t helper : helpers) {
            group_.cancel(helper);
        }
    }

    Task<> read_input() {
        LineFramer framer;
        for (bool has_ended = false; !has_ended;) {
            const std::string bytes = co_await read_some(input_);
            has_ended = bytes.empty();
            const std::vector<Frame> frames = has_ended ? framer.finish() : framer.feed(bytes);
            for (const Frame& frame : frames) {
                // A file cannot try again. A live client is refused, so that it can still cancel.
                while (backlog_ > max_backlog || (input_is_file_ && session_.is_full())) {
                    co_await changed_.wait();
                }
                for (Action& action : session_.receive(frame)) {
                    perform(action);
                }
            }
        }
    }

    void perform(Action& action) {
        if (const auto* line = std::get_if<Send>(&action)) {
            send(*line);
        } else if (auto* call = std::get_if<StartCall>(&action)) {
            const CallNumber number = call->number;
            running_[number].asks_a_model = tools_.asks_a_model(*call);
            const std::size_t task = group_.spawn(answer(std::move(*call)));
            // It may have ended already.
            if (const auto found = running_.find(number); found != running_.end()) {
                found->second.task = task;
            }
        } else if (const auto found = running_.find(std::get<CancelCall>(action).number);
                   found != running_.end()) {
            group_.cancel(found->second.task);
        }
    }

    Task<> answer(StartCall call) {
        const CallNumber number = call.number;
        const ToolRunner::OnHeartbeat report = [this, number](const Heartbeat& beat) {
            if (backlog_ <= max_backlog) {
                send(session_.progress(number, beat.waiting_for));
            }
        };
        CallResult result;
        try {
            result = co_await tools_.run(std::move(call), report);
        } catch (...) {
            Error error = base::to_error(std::current_exception());
            if (error.kind() == ErrorKind::cancelled) {
                error = Error(error.kind(), "The call was stopped, because the server's input was "
                                            "closed. Keep it open until the answer has come.");
            }
            result = error_result(error);
        }
        send(session_.finish(number, std::move(result)));
        running_.erase(number);
        changed_.notify();
    }

    Task<> stop_paying() {
        co_await base::sleep_for(model_grace);
        const auto calls = running_;
        for (const auto& entry : calls) {
            if (entry.second.asks_a_model) {
                group_.cancel(entry.second.task);
            }
        }
    }

    void send(const std::optional<Send>& message) {
        if (message) {
            unsent_ += message->line;
            backlog_ += message->line.size();
            changed_.notify();
        }
    }

    Task<> write_output() {
        for (;;) {
            while (unsent_.empty()) {
                co_await changed_.wait();
            }
            std::string bytes = std::exchange(unsent_, "");
            const std::size_t size = bytes.size();
            const bool is_heard = co_await write_all(output_, std::move(bytes));
            if (!is_heard) {
                throw ClientLeft();
            }
            backlog_ -= size;
            changed_.notify();
        }
    }

    ToolRunner& tools_;
    Session session_;
    base::TaskGroup group_;
    base::Wakeup changed_;
    int input_;
    int output_;
    bool input_is_file_;
    std::map<CallNumber, Running> running_;
    std::string unsent_;
    std::size_t backlog_ = 0; ///< That, and what is being written.
};

} // namespace

Task<> serve(ToolRunner& tools, Task<> set_up, int input, int output) {
    Server server(co_await asio::this_coro::executor, tools, input, output);
    co_await server.run(std::move(set_up));
}

} // namespace mathsolver::mcp
