#pragma once

#include <string>
#include <string_view>
#include <vector>

// File names as people type them, and as terminals write one that is dragged in.
namespace mathsolver::cli {

struct TypedPath {
    std::string path;
    char open_quote = 0;  ///< If the text ends inside quotes.
    bool is_last = false; ///< The text ends with it, and no space follows.
};

/// Split at spaces, minding quotes and backslashes; with `~` and `file://` resolved. Nothing else
/// is expanded.
std::vector<TypedPath> read_paths(std::string_view typed, std::string_view home);

/// What to type for `name`, after an opening quote or none.
std::string escaped_path(std::string_view name, char open_quote);

} // namespace mathsolver::cli
