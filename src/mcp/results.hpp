#pragma once

#include "mcp/session.hpp"

#include <mathsolver/grading.hpp>
#include <mathsolver/solution.hpp>

// Our results as a host's model gets them. Some hosts show it only the text, and some only the
// structured content, so each says everything.
namespace mathsolver::mcp {

/// A model's API refuses a larger one, and then the host's whole conversation.
constexpr std::size_t max_image_size = std::size_t{3} << 20;
constexpr std::size_t max_images = 8;

/// Those of its files that have `content` may be shown.
CallResult solve_result(const Solution& solution, const std::vector<std::string>& notices);

/// Either may be missing, but not both.
CallResult check_result(const std::optional<Check>& of_answer,
                        const std::optional<Check>& of_working);

CallResult grade_result(const Grade& grade);

CallResult error_result(const Error& error);

} // namespace mathsolver::mcp
