#include "base/task_group.hpp"

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/cancellation_signal.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <deque>

namespace mathsolver::base {

struct TaskGroup::State {
    struct Member {
        asio::cancellation_signal signal;
        bool finished = false;
        bool cancelled = false;
    };

    explicit State(const asio::any_io_executor& executor)
        : all_finished(executor, Clock::time_point::max()) {}

    static void cancel(Member& member) {
        if (!member.finished && !std::exchange(member.cancelled, true)) {
            member.signal.emit(asio::cancellation_type::terminal);
        }
    }

    void fail(const std::exception_ptr& exception) {
        if (!failure) {
            failure = exception;
        }
        for (auto& member : members) {
            cancel(member);
        }
    }

    asio::steady_timer all_finished;
    std::deque<Member> members;
    std::size_t running = 0;
    std::exception_ptr failure;
};

TaskGroup::TaskGroup(const asio::any_io_executor& executor)
    : state_(std::make_shared<State>(executor)) {}

Task<> TaskGroup::run(Task<> body) {
    spawn(std::move(body));

    const auto cancellation = co_await asio::this_coro::cancellation_state;
    co_await asio::this_coro::throw_if_cancelled(false);
    while (state_->running > 0) {
        if (cancellation.cancelled() != asio::cancellation_type::none) {
            state_->fail(std::make_exception_ptr(
                boost::system::system_error(asio::error::operation_aborted)));
        }
        boost::system::error_code woken;
        co_await state_->all_finished.async_wait(asio::redirect_error(asio::use_awaitable, woken));
    }
    co_await asio::this_coro::throw_if_cancelled(true);

    if (state_->failure) {
        std::rethrow_exception(std::exchange(state_->failure, nullptr));
    }
}

std::size_t TaskGroup::spawn(Task<> task) {
    const std::size_t number = state_->members.size();
    auto& member = state_->members.emplace_back();
    if (state_->failure) {
        member.finished = true;
        return number;
    }
    ++state_->running;
    auto on_finished = [state = state_, &member](const std::exception_ptr& exception) {
        member.finished = true;
        if (exception && !member.cancelled) {
            state->fail(exception);
        }
        if (--state->running == 0) {
            state->all_finished.cancel();
        }
    };
    asio::co_spawn(state_->all_finished.get_executor(), std::move(task),
                   asio::bind_cancellation_slot(member.signal.slot(), std::move(on_finished)));
    return number;
}

void TaskGroup::cancel(std::size_t number) {
    State::cancel(state_->members.at(number));
}

} // namespace mathsolver::base
