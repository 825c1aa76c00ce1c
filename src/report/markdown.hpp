#pragma once

#include <string>
#include <string_view>

// Other people's text, made safe to place in our Markdown. It keeps its mathematics, between
// dollars, but cannot open HTML, load an image, link to a script or swallow what follows it.
namespace mathsolver::report {

/// For what a model wrote. Lists, tables and emphasis stay; headings go to `top_level` or below.
std::string safe_markdown(std::string_view text, std::size_t top_level = 3);

/// For what a person typed, where `2*x*3` is not emphasis and a line break is meant.
std::string literal_text(std::string_view text);

/// A formula between dollars, on a line of its own.
std::string display_math(std::string_view latex);

/// A fenced block that nothing inside can close.
std::string code_block(std::string_view code, std::string_view language);

/// A relative path as the target of a link.
std::string link_target(std::string_view path);

} // namespace mathsolver::report
