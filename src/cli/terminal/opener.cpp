#include "cli/terminal/opener.hpp"

#include "base/os/child_process.hpp"
#include "base/os/system.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <thread>
#include <vector>

namespace mathsolver::cli {
namespace {

/// An opener may run for as long as the viewer does.
bool fails_soon(pid_t child) {
    std::promise<bool> failed;
    auto outcome = failed.get_future();
    std::thread([child, failed = std::move(failed)]() mutable {
        int status = 0;
        ::waitpid(child, &status, 0);
        failed.set_value(status != 0);
    }).detach();
    return outcome.wait_for(std::chrono::seconds(2)) == std::future_status::ready && outcome.get();
}

} // namespace

bool open_on_desktop(const std::filesystem::path& file,
                     const std::function<bool(std::string_view)>& is_secret) {
    base::Command command;
    command.environment = base::own_environment();
    std::erase_if(command.environment, is_secret);
    // On Linux, `open` may be another program altogether.
    const auto openers =
        base::system_name() == "Darwin" ? std::vector{"open"} : std::vector{"xdg-open", "wslview"};
    for (const char* opener : openers) {
        // Not a base::ChildProcess, which would kill the viewer with us. An absolute path cannot be
        // taken for an option.
        command.arguments = {opener, std::filesystem::absolute(file).string()};
        const pid_t child = base::start_detached(command);
        if (child != 0 && !fails_soon(child)) {
            return true;
        }
    }
    return false;
}

} // namespace mathsolver::cli
