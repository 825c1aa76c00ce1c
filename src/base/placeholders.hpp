#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Users' templates: text with `{{name}}` in it.
namespace mathsolver::base {

using Placeholders = std::vector<std::pair<std::string_view, std::string>>;

/// Blocks. Throws Error, naming `flag`, unless the file is UTF-8 text of a sensible size.
std::string read_template(const std::filesystem::path& file, std::string_view flag);

/// Replaces each `{{name}}` once: a value is never searched again. Double braces around anything
/// but a name, as in `x^{{2}}` or `\frac{{a}}{b}`, stay. Throws Error, naming `source`, if a name
/// is unknown.
std::string fill_template(std::string_view text, const Placeholders& values,
                          std::string_view source);

} // namespace mathsolver::base
