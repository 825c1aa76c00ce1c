#include "cas/python.hpp"

#include "base/embedded.hpp"
#include "base/os/child_process.hpp"
#include "base/os/system.hpp"
#include "base/os/user_folder.hpp"
#include "base/os/wheel_folder.hpp"
#include "base/text.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace mathsolver::cas {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
    std::error_code missing;
    return fs::exists(path, missing);
}

bool holds_this_program(const fs::path& folder) {
    return base::own_executable().string().starts_with(folder.string() + "/");
}

/// An installed program outlives its checkout. If that was in /tmp, any user can make its path.
bool may_be_planted(const fs::path& path) {
    fs::path walked;
    bool anybody_writes = false;
    for (const auto& name : path) {
        walked /= name;
        struct stat status{};
        if (::lstat(walked.c_str(), &status) != 0) {
            return true;
        }
        if (anybody_writes && status.st_uid != 0 && status.st_uid != ::geteuid() &&
            !holds_this_program(walked)) {
            return true;
        }
        if (S_ISLNK(status.st_mode) && ::stat(walked.c_str(), &status) != 0) {
            return true;
        }
        anybody_writes = (status.st_mode & S_IWOTH) != 0;
    }
    return false;
}

/// Empty if there is none, as with the next two.
fs::path python_of_checkout() {
    const fs::path venv = MATHSOLVER_VENV;
    const fs::path python = venv / "bin" / "python";
    return !venv.empty() && is_there(python) && !may_be_planted(python) ? python : fs::path();
}

fs::path python_of_user() {
    const fs::path folder = user_environment();
    const fs::path python = folder / "bin" / "python";
    // make_environment.py writes that file last.
    return !folder.empty() && is_there(folder / "ready") && is_there(python) ? python : fs::path();
}

fs::path python_on_path() {
    const char* folders = std::getenv("PATH");
    for (const auto folder : base::split(folders != nullptr ? folders : "", ':')) {
        if (fs::path python = fs::path(folder) / "python3"; ::access(python.c_str(), X_OK) == 0) {
            return python;
        }
    }
    return {};
}

/// The first on PATH is often conda's or pyenv's, while the distribution's has the packages.
fs::path python_of_system() {
    for (const fs::path& python : {python_on_path(), fs::path("/usr/bin/python3")}) {
        if (!python.empty() && visibly_has(python, {"sympy", "lark"})) {
            return python;
        }
    }
    return "python3";
}

std::vector<fs::path> package_folders(const fs::path& python) {
    std::error_code error;
    const fs::path prefix = fs::canonical(python.parent_path(), error).parent_path();
    std::vector<fs::path> folders;
    for (const char* libraries : {"lib", "lib64", "local/lib", "local/lib64"}) {
        for (fs::directory_iterator entry(prefix / libraries, error);
             !error && entry != fs::directory_iterator(); entry.increment(error)) {
            if (entry->path().filename().string().starts_with("python3")) {
                folders.push_back(entry->path() / "site-packages");
                folders.push_back(entry->path() / "dist-packages");
            }
        }
    }
    return folders;
}

} // namespace

fs::path python_of_wheel() {
    if (base::wheel_folder().empty()) {
        return {};
    }
    const fs::path prefix = base::wheel_folder().parent_path().parent_path();
    const fs::path python = prefix / "bin" / "python3";
    // ~/.local may have both a python3 and packages, but with -I the one does not see the other.
    const auto is_in_standard_library = [](const fs::path& packages) {
        return is_there(packages.parent_path() / "os.py");
    };
    const bool is_environment =
        is_there(prefix / "pyvenv.cfg") ||
        std::ranges::any_of(package_folders(python), is_in_standard_library);
    return is_environment && visibly_has(python, {"sympy", "lark"}) ? python : fs::path();
}

fs::path find_python(const Options& options) {
    if (!options.python.empty()) {
        return options.python;
    }
    for (const auto source : {python_of_wheel, python_of_checkout, python_of_user}) {
        if (fs::path python = source(); !python.empty()) {
            return python;
        }
    }
    return python_of_system();
}

bool uses_system_python(const Options& options) {
    return options.python.empty() && python_of_wheel().empty() && python_of_checkout().empty() &&
           python_of_user().empty();
}

bool visibly_has(const fs::path& python, std::initializer_list<std::string_view> packages) {
    if (!python.has_parent_path() || !is_there(python)) {
        return false;
    }
    const auto folders = package_folders(python);
    return std::ranges::all_of(packages, [&folders](std::string_view package) {
        return std::ranges::any_of(
            folders, [package](const fs::path& folder) { return is_there(folder / package); });
    });
}

std::string python_remedy(const Options& options) {
    constexpr std::string_view another =
        "a Python 3.10 or later that has sympy, lark and matplotlib with --python";
    if (!options.python.empty()) {
        return fmt::format("Name {}, or name none.", another);
    }
    if (!python_of_wheel().empty()) {
        return fmt::format("Uninstall mathsolver and install its wheel again, or name {}.",
                           another);
    }
    if (!python_of_checkout().empty()) {
        return fmt::format("Delete {} and run scripts/run to make it again, or name {}.",
                           base::printable(MATHSOLVER_VENV), another);
    }
    return fmt::format("Run mathsolver doctor --fix to set one up, or name {}.", another);
}

std::string_view python_requirements() {
    return base::embedded_file("../scripts/requirements.txt");
}

fs::path user_environment() {
    const fs::path data = base::user_folder("XDG_DATA_HOME", ".local/share");
    if (data.empty()) {
        return {};
    }
    // Releases with other pins get another folder, so none changes one that is in use.
    boost::crc_32_type pins;
    pins.process_bytes(python_requirements().data(), python_requirements().size());
    return data / fmt::format("python-{:08x}", pins.checksum());
}

std::vector<std::string> pip_variables() {
    auto variables = base::inherit_variables(
        {"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "PYENV_ROOT", "PYENV_VERSION",
         "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "http_proxy",
         "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"});
    for (const std::string& variable : base::own_environment()) {
        if (variable.starts_with("PIP_")) {
            variables.push_back(variable);
        }
    }
    variables.emplace_back("LC_ALL=C.UTF-8");
    if (base::user_folder("XDG_CACHE_HOME", ".cache").empty()) {
        variables.emplace_back("PIP_NO_CACHE_DIR=1"); // It might make a folder named ~.
    }
    return variables;
}

} // namespace mathsolver::cas
