#pragma once

#include <mathsolver/options.hpp>

#include <initializer_list>
#include <string_view>

// Which Python is used. Nothing here starts a process or downloads.
namespace mathsolver::cas {

/// That of the environment in which the program's wheel was installed. Empty if there is none, or
/// if it lacks SymPy.
std::filesystem::path python_of_wheel();

/// The first of these: the one that `options` name, the wheel's, the checkout's `.venv`, the user's
/// environment, a system's Python that has SymPy, and `python3`.
std::filesystem::path find_python(const Options& options);

/// Whether that is the system's, which nobody chose or prepared for us.
bool uses_system_python(const Options& options);

/// Whether the packages lie in the usual folders beside this Python. It may have them elsewhere.
bool visibly_has(const std::filesystem::path& python,
                 std::initializer_list<std::string_view> packages);

/// A sentence that says what to do if the Python that was found does not work.
std::string python_remedy(const Options& options);

/// The pinned packages, in pip's format.
std::string_view python_requirements();

/// Where the user's environment is or would be. Empty if there is no home.
std::filesystem::path user_environment();

/// Those of our environment variables that Python and pip need. None is a model's credential.
std::vector<std::string> pip_variables();

} // namespace mathsolver::cas
