#include "support/program.hpp"

#include "base/os/child_process.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"

#include <boost/json/parse.hpp>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace mathsolver::test {
namespace {

using base::Descriptor;

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](auto& one) { return one.data(); });
    return pointers;
}

/// Returns the end that the program writes to.
Descriptor open_channel(Descriptor& ours, const winsize* terminal) {
    std::array<Descriptor, 2> ends;
    if (terminal != nullptr) {
        base::PseudoTerminal pair = base::open_pseudo_terminal();
        REQUIRE(::ioctl(pair.terminal.get(), TIOCSWINSZ, terminal) == 0);
        ends = {std::move(pair.master), std::move(pair.terminal)};
    } else {
        REQUIRE(base::make_pipe(ends) == 0);
    }
    ours = std::move(ends[0]);
    return std::move(ends[1]);
}

} // namespace

Launch keyless_mathsolver_in(const TempFolder& folder, const std::vector<std::string>& arguments) {
    Launch launch;
    launch.command = arguments;
    launch.command.insert(launch.command.begin(), MATHSOLVER_PROGRAM);
    launch.folder = folder.path();
    return launch;
}

Launch mathsolver_in(const Scene& scene, const std::vector<std::string>& arguments) {
    Launch launch = keyless_mathsolver_in(scene.folder, arguments);
    launch.environment = {"ANTHROPIC_API_KEY=" + scene.options.api_key,
                          "ANTHROPIC_BASE_URL=" + scene.options.base_url,
                          "MATHSOLVER_CA_FILE=" + scene.options.ca_file.string(),
                          std::string("MATHSOLVER_NO_CHECK=") + (scene.options.check ? "0" : "1"),
                          // Its request would take a reply that was scripted for the solver.
                          "MATHSOLVER_SECOND_OPINION=off"};
    return launch;
}

Program::Program(const Launch& launch) {
    auto command = launch.command;
    auto environment = base::inherit_variables({"PATH", "HOME", "XDG_CACHE_HOME"});
    // No test reads the developer's own settings.
    environment.push_back("XDG_CONFIG_HOME=" + (scratch_.path() / "no config").string());
    for (const auto& entry : launch.environment) {
        const auto name = entry.substr(0, entry.find('=') + 1);
        std::erase_if(environment, [&](const auto& earlier) { return earlier.starts_with(name); });
        environment.push_back(entry);
    }
    const auto arguments = pointers_to(command);
    const auto variables = pointers_to(environment);
    const Descriptor input(::open(scratch_.write("input", launch.input).c_str(), O_RDONLY));
    const winsize window{launch.rows, launch.columns, 0, 0};
    const Descriptor errors = open_channel(err_, launch.terminal ? &window : nullptr);
    const Descriptor output = open_channel(out_, nullptr);
    terminal_ = Descriptor(launch.keyboard ? ::fcntl(err_.get(), F_DUPFD_CLOEXEC, 0) : -1);
    const rlimit file_size{launch.file_size_limit, launch.file_size_limit};

    pid_ = ::fork();
    if (pid_ == 0) {
        if (launch.keyboard) {
            ::setsid();
            ::ioctl(errors.get(), TIOCSCTTY, 0);
        }
        ::dup2(launch.keyboard ? errors.get() : input.get(), STDIN_FILENO);
        ::dup2(launch.terminal ? errors.get() : output.get(), STDOUT_FILENO);
        ::dup2(errors.get(), STDERR_FILENO);
        if (launch.file_size_limit > 0) {
            ::setrlimit(RLIMIT_FSIZE, &file_size);
        }
        if (::chdir(launch.folder.c_str()) == 0) {
            ::execve(arguments[0], arguments.data(), variables.data());
        }
        ::_exit(127);
    }
    REQUIRE(pid_ > 0);
}

Program::~Program() {
    if (pid_ > 0) {
        signal(SIGKILL);
        ::waitpid(pid_, nullptr, 0);
    }
}

bool Program::read_more() {
    constexpr int hang_guard_ms = 180'000;
    std::array<pollfd, 2> watched{{{out_.get(), POLLIN, 0}, {err_.get(), POLLIN, 0}}};
    if (!out_.is_open() && !err_.is_open()) {
        return false;
    }
    if (::poll(watched.data(), watched.size(), hang_guard_ms) == 0) {
        throw std::runtime_error("the program hangs, after printing: " + err);
    }
    const bool is_out = watched[0].revents != 0;
    Descriptor& source = is_out ? out_ : err_;
    std::array<char, 16384> bytes{};
    if (const auto count = ::read(source.get(), bytes.data(), bytes.size()); count > 0) {
        (is_out ? out : err).append(bytes.data(), static_cast<std::size_t>(count));
    } else {
        source = Descriptor();
    }
    return true;
}

bool Program::wait_for(std::string_view text) {
    while (err.find(text) == std::string::npos) {
        if (!read_more()) {
            return false;
        }
    }
    return true;
}

void Program::signal(int number) const {
    ::kill(pid_, number);
}

int Program::finish() {
    while (read_more()) {
    }
    int status = 0;
    ::waitpid(std::exchange(pid_, 0), &status, 0);
    // A sanitizer's exit status can look like one of ours.
    CHECK(err != Has("Sanitizer"));
    CHECK(err != Has("runtime error:"));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

std::vector<json::value> Program::json_lines() const {
    std::vector<json::value> values;
    for (const auto line : base::split(out, '\n')) {
        if (!line.empty()) {
            values.push_back(json::parse(line));
        }
    }
    return values;
}

} // namespace mathsolver::test
