#include "support/harness.hpp"

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>

namespace mathsolver::test {

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

Error error_from(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error;
    }
    throw std::logic_error("an Error was expected, but none was thrown");
}

void Loop::run(Task<> task) {
    std::exception_ptr failure;
    bool finished = false;
    asio::co_spawn(io, std::move(task),
                   asio::bind_cancellation_slot(signal_.slot(), [&](std::exception_ptr exception) {
                       failure = std::move(exception);
                       finished = true;
                   }));
    io.restart();
    io.run();
    REQUIRE(finished);
    if (failure) {
        std::rethrow_exception(failure);
    }
}

Scene::Scene(Certificate certificate) : api(certificate) {
    options.api_key = dummy_key;
    options.base_url = api.server().url();
    options.ca_file = authority_file();
    options.out = folder.path() / "out";
    options.check = false;
    options.deadline = Seconds(100);
}

Solution Scene::solve(const std::string& question) {
    events.clear();
    thrown.reset();
    try {
        Solver solver(loop.io.get_executor(), options);
        return loop.get(solver.solve(question, [this](const Event& one) {
            events.push_back(one);
            if (observer) {
                observer(one);
            }
        }));
    } catch (const Error& error) {
        thrown = error;
        return error.solution() ? *error.solution() : Solution();
    }
}

const Error& Scene::failure() const {
    if (!thrown) {
        throw std::logic_error("the solve was expected to fail, but did not");
    }
    return *thrown;
}

} // namespace mathsolver::test
