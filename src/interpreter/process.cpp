#include "interpreter/process.hpp"

#include "base/embedded.hpp"
#include "base/json.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "interpreter/image.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <system_error>

namespace mathsolver::interpreter {
namespace {

constexpr Seconds start_timeout{20};
// For the process to stop by itself, which saves its functions.
constexpr Seconds grace{0.5};

/// The child's program as a file that has no name and cannot be changed.
base::Descriptor sealed_image() {
#ifdef __linux__
    constexpr unsigned flags = MFD_CLOEXEC | MFD_ALLOW_SEALING;
    constexpr unsigned executable = 0x10; // MFD_EXEC, which Linux before 6.3 rejects.
    base::Descriptor file(::memfd_create("mathsolver-js", flags | executable));
    if (!file.is_open()) {
        file = base::Descriptor(::memfd_create("mathsolver-js", flags));
    }
    const std::string_view image = child_image();
    if (!file.is_open() || ::write(file.get(), image.data(), image.size()) != std::ssize(image) ||
        ::fcntl(file.get(), F_ADD_SEALS,
                F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return file;
#else
    throw std::system_error(ENOSYS, std::generic_category());
#endif
}

std::string hooks_source() {
    std::string source = "(function (native, guest) { 'use strict';";
    for (const char* name : {"values", "declarations", "snapshot", "hooks"}) {
        source += base::embedded_file(fmt::format("interpreter/child/{}.js", name));
    }
    return base::write_json(json::value(source + "})"));
}

} // namespace

std::string_view why_missing() {
    if (base::system_name() != "Linux") {
        return "The interpreter needs Linux, whose seccomp confines it. Leave out --interpreter: "
               "the model can still run Python, and call each tool by itself.";
    }
    return !child_image().empty()
               ? ""
               : "This build has no interpreter, which needs QuickJS (2025 or later) and "
                 "libseccomp. Install libseccomp-dev and libquickjs, or where there is no such "
                 "package, micromamba or pip. Then build it again; in a checkout, delete "
                 ".quickjs and run scripts/run.";
}

Task<> Process::start() {
    if (!why_missing().empty()) {
        throw Error(ErrorKind::invalid_input, std::string(why_missing()));
    }
    co_await stop();
    const auto executor = co_await asio::this_coro::executor;
    std::string obstacle = "it did not start";
    try {
        const base::Descriptor image = sealed_image();
        base::Command command;
        command.arguments = {"mathsolver-js", std::to_string(heap_mib_)};
        command.environment = {"TZ=UTC0"};
        command.executable = image.get();
        child_ = std::make_unique<base::ChildProcess>(executor, command);
        is_busy_ = true;
    } catch (const std::system_error& error) {
        obstacle = "it could not be started from memory: " + error.code().message();
    }
    if (child_) {
        co_await base::race(greet(obstacle), base::sleep_for(start_timeout));
    }
    if (!obstacle.empty()) {
        co_await stop();
        throw Error(ErrorKind::sandbox,
                    fmt::format("The interpreter cannot run in a confined process here ({}), so no "
                                "script was run. It needs /proc, memfd_create and seccomp. Allow "
                                "those, or leave out --interpreter.",
                                base::excerpt(obstacle, 200)));
    }
    is_busy_ = false;
}

Task<> Process::greet(std::string& obstacle) {
    constexpr std::string_view refusal = "unconfined ";
    constexpr std::size_t longest = 1000;
    std::optional<std::string> line = co_await child_->read_line(longest);
    if (line && line->starts_with(refusal)) {
        obstacle = line->substr(refusal.size());
    } else if (line == "idle") {
        const std::string source = hooks_source() + "\n";
        co_await child_->write(source);
        line = co_await child_->read_line(longest);
        obstacle = line == "idle" ? "" : "this QuickJS could not load it";
    }
}

Task<Process::Ending> Process::request(std::string_view verb, Seconds time,
                                       std::string_view payload, const Listener& listener) {
    if (!is_ready()) {
        co_await stop();
        co_return Ending::broken;
    }
    const double milliseconds = std::clamp(time.count() * 1000, 0.0, 1e12);
    std::string line = fmt::format("{} {:.0f} {}\n", verb, milliseconds, payload);
    Ending ending = Ending::killed;
    is_busy_ = true;
    co_await base::race(exchange(std::move(line), listener, ending), base::sleep_for(time + grace));
    is_busy_ = ending != Ending::idle && ending != Ending::late;
    if (is_busy_) {
        co_await stop();
    }
    co_return ending;
}

Task<> Process::exchange(std::string line, const Listener& listener, Ending& ending) {
    // Nothing that it sends is longer than its heap, at three bytes for a character.
    const std::size_t longest = 3 * (static_cast<std::size_t>(heap_mib_) << 20) + 4096;
    co_await child_->write(line);
    try {
        while (const auto reply = co_await child_->read_line(longest)) {
            const std::string_view text = *reply;
            if (text == "idle" || text == "late" || text == "full") {
                ending =
                    text == "idle" ? Ending::idle : (text == "late" ? Ending::late : Ending::full);
                co_return;
            }
            const auto space = text.find(' ');
            if (space == std::string_view::npos ||
                !listener(text.substr(0, space), text.substr(space + 1))) {
                break;
            }
        }
    } catch (const std::length_error&) {
        ending = Ending::broken;
    }
    ending = Ending::broken;
}

Task<> Process::stop() {
    if (child_) {
        child_->kill();
        co_await child_->wait();
        child_.reset();
    }
}

} // namespace mathsolver::interpreter
