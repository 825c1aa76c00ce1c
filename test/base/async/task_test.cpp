#include "base/async/blocking.hpp"
#include "base/async/semaphore.hpp"
#include "base/async/task_group.hpp"
#include "base/os/platform.hpp"
#include "support/harness.hpp"

#include <sched.h>

#include <future>

namespace mathsolver::test {
namespace {

constexpr Seconds for_ever{1e9};
constexpr Seconds moment{0.001};

Task<> fail_with(ErrorKind kind) {
    co_await base::sleep_for(moment);
    throw Error(kind, "on purpose");
}

Task<> set_after_a_wait(bool& flag) {
    co_await base::sleep_for(moment);
    flag = true;
}

Task<> cancel_then_sleep(Loop& loop) {
    loop.cancel();
    co_await base::sleep_for(for_ever);
}

Task<> spawn_all(base::TaskGroup& group, std::vector<Task<>>& tasks) {
    for (auto& task : tasks) {
        group.spawn(std::move(task));
    }
    co_return;
}

Task<> take_turn(base::Semaphore& semaphore, std::string& log, char name) {
    const auto permit = co_await semaphore.acquire();
    log += name;
    co_await base::sleep_for(moment);
    log += name;
}

ErrorKind ending_of(Loop& loop, Task<> task) {
    try {
        loop.run(std::move(task));
    } catch (...) {
        return base::to_error(std::current_exception()).kind();
    }
    throw std::logic_error("the task did not fail");
}

} // namespace

TEST_CASE_FIXTURE(Loop, "with_timeout throws the task's own error, or the timeout") {
    const Error late(ErrorKind::timeout, "late");
    CHECK(ending_of(*this, base::with_timeout(fail_with(ErrorKind::network), for_ever, late)) ==
          ErrorKind::network);
    CHECK(ending_of(*this, base::with_timeout(base::sleep_for(for_ever), moment, late)) ==
          ErrorKind::timeout);
    CHECK(ending_of(*this, base::with_timeout(cancel_then_sleep(*this), for_ever, late)) ==
          ErrorKind::cancelled);
}

TEST_CASE_FIXTURE(Loop, "clean-up can still wait after a cancellation") {
    bool cleaned = false;
    CHECK(ending_of(*this, base::with_cleanup(cancel_then_sleep(*this),
                                              set_after_a_wait(cleaned))) == ErrorKind::cancelled);
    CHECK(cleaned);
}

TEST_CASE_FIXTURE(Loop, "one task's failure cancels its group, which waits for the rest") {
    bool cleaned = false;
    std::vector<Task<>> tasks;
    tasks.push_back(base::with_cleanup(base::sleep_for(for_ever), set_after_a_wait(cleaned)));
    tasks.push_back(fail_with(ErrorKind::output));
    base::TaskGroup group(io.get_executor());
    CHECK(ending_of(*this, group.run(spawn_all(group, tasks))) == ErrorKind::output);
    CHECK(cleaned);
}

TEST_CASE_FIXTURE(Loop, "a semaphore admits in order, and passes over a waiter that gave up") {
    base::Semaphore semaphore(1);
    std::string log;
    bool ignored = false;
    std::vector<Task<>> tasks;
    for (const char name : {'a', 'b', 'c'}) {
        tasks.push_back(take_turn(semaphore, log, name));
    }
    base::TaskGroup group(io.get_executor());
    {
        const auto held = get(semaphore.acquire());
        run(base::race(take_turn(semaphore, log, 'x'), set_after_a_wait(ignored)));
    }
    run(group.run(spawn_all(group, tasks)));
    CHECK(log == "aabbcc");
}

TEST_CASE_FIXTURE(Loop, "blocking work leaves the loop free, and can be abandoned") {
    std::promise<void> release;
    const auto blocked = [released = release.get_future().share()] { released.wait(); };
    CHECK(ending_of(*this, base::race(base::run_abandonable(blocked),
                                      fail_with(ErrorKind::timeout))) == ErrorKind::timeout);
    release.set_value();
    const auto failing = [] { throw Error(ErrorKind::output, "full"); };
    CHECK(ending_of(*this, base::run_blocking(failing)) == ErrorKind::output);
}

#ifdef __linux__
TEST_CASE_FIXTURE(Loop,
                  "helper threads wait their turn, and the caller's thread is left as it is") {
    const int ours = ::sched_getscheduler(0);
    int helpers = -1;
    run(base::run_blocking([&] { helpers = ::sched_getscheduler(0); }));
    CHECK(helpers == (ours == SCHED_OTHER && base::uses_linux_calls() ? SCHED_BATCH : ours));
    CHECK(::sched_getscheduler(0) == ours);
}
#endif

} // namespace mathsolver::test
