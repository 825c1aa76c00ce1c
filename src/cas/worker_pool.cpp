#include "cas/worker_pool.hpp"

#include "base/embedded.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <thread>

namespace mathsolver::cas {
namespace {

constexpr std::size_t max_reply_size = std::size_t{64} << 20;
// Generous, since a first start compiles byte code.
constexpr Seconds start_timeout{60};

std::string package_sources() {
    constexpr std::string_view root = "python/";
    json::object sources;
    for (const auto& file : base::embedded_files()) {
        if (file.path.starts_with("python/mathsolver_cas/")) {
            sources[file.path.substr(root.size())] = file.content;
        }
    }
    return base::write_json(std::move(sources));
}

/// `reply` stays null if the worker has gone, or does not speak our protocol.
Task<> exchange(base::ChildProcess& worker, std::string line, json::value& reply) {
    line += '\n';
    if (!co_await worker.write(line)) {
        co_return;
    }
    if (const auto answer = co_await worker.read_line(max_reply_size)) {
        reply = base::parse_json(*answer).value_or(nullptr);
    }
}

/// A worker with a request outstanding would give its reply to the wrong caller.
Task<> end_unless_answered(std::unique_ptr<base::ChildProcess>& worker, const json::value& reply) {
    if (worker && !reply.is_object()) {
        worker->kill();
        co_await worker->wait();
        worker.reset();
    }
}

} // namespace

WorkerPool::WorkerPool(asio::any_io_executor executor, const Options& options)
    : executor_(std::move(executor)), options_(options),
      places_(std::max(std::thread::hardware_concurrency(), 1U)) {}

Task<json::value> WorkerPool::call(json::value request) {
    const auto place = co_await places_.acquire();
    std::erase_if(idle_, [](const Worker& worker) { return worker->has_exited(); });
    Worker worker;
    if (!idle_.empty()) {
        worker = std::move(idle_.back());
        idle_.pop_back();
    }
    json::value reply;
    co_await base::with_cleanup(use(worker, request, reply), end_unless_answered(worker, reply));
    if (!worker) {
        throw Error(ErrorKind::internal, "SymPy's process ended unexpectedly. If it ran out of "
                                         "memory, raise --math-memory.");
    }
    idle_.push_back(std::move(worker));
    co_return reply;
}

Task<json::value> WorkerPool::call_or_recall(json::value request) {
    std::string line = base::write_json(request);
    if (const json::value* known = replies_.find(line)) {
        co_return *known;
    }
    json::value reply = co_await call(std::move(request));
    replies_.add(std::move(line), reply);
    co_return reply;
}

Task<> WorkerPool::warm_up() {
    if (started_any_) {
        co_return;
    }
    std::vector<std::string> kinds{"check", "steps"};
    co_await prepare(std::move(kinds));
}

Task<> WorkerPool::prepare(std::vector<std::string> kinds) {
    if (!idle_.empty()) {
        co_return;
    }
    json::object fields{{"op", "warm_up"}};
    fields["for"] = json::array(kinds.begin(), kinds.end());
    const json::value request(std::move(fields));
    try {
        co_await call(request);
    } catch (const Error&) {
        co_return; // The call that needs the worker will meet the same failure, and report it.
    }
}

Task<> WorkerPool::use(Worker& worker, const json::value& request, json::value& reply) {
    if (!worker) {
        co_await start(worker);
    }
    const Error overran(ErrorKind::timeout,
                        fmt::format("SymPy did not finish within {:g} s. Raise --math-timeout.",
                                    options_.math_timeout.count()));
    co_await base::with_timeout(exchange(*worker, base::write_json(request), reply),
                                options_.math_timeout, overran);
}

Task<> WorkerPool::start(Worker& worker) {
    if (!std::exchange(started_any_, true)) {
        python_ = find_python(options_);
    }
    base::Command command;
    // -I keeps a stray sympy.py in the current folder from being imported.
    command.arguments = {python_.string(), "-I", "-c",
                         std::string(base::embedded_file("python/bootstrap.py")),
                         std::to_string(options_.math_memory)};
    command.environment =
        base::inherit_variables({"PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "MPLCONFIGDIR",
                                 "LD_LIBRARY_PATH", "PYENV_ROOT", "PYENV_VERSION"});
    command.environment.insert(command.environment.end(),
                               {"LC_ALL=C.UTF-8", "OPENBLAS_NUM_THREADS=1", "MPLBACKEND=Agg"});
    try {
        worker = std::make_unique<base::ChildProcess>(executor_, command);
    } catch (const std::system_error& error) {
        throw unusable(error.code().message());
    }

    json::value greeting;
    const Error too_slow = unusable("it did not start in time");
    co_await base::with_timeout(exchange(*worker, package_sources(), greeting), start_timeout,
                                too_slow);
    if (!greeting.is_object()) {
        throw unusable("it did not start as Python 3.10 or later would");
    }
    if (const auto problem = base::string_field(greeting, "error"); !problem.empty()) {
        throw unusable(problem);
    }
}

Error WorkerPool::unusable(std::string_view reason) const {
    return {ErrorKind::python,
            fmt::format("The Python {} cannot be used ({}). {}", base::printable(python_.string()),
                        reason, python_remedy(options_))};
}

} // namespace mathsolver::cas
