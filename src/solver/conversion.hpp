#pragma once

#include "base/async/task.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Makes tex, pdf, docx and ipynb out of a report's HTML, in a Python process: mathsolver_handouts.
namespace mathsolver::solver {

constexpr std::size_t largest_conversion = std::size_t{128} << 20U;

struct ConversionTool {
    std::string version; ///< Of Pandoc, or for a PDF of Typst.
    std::string missing; ///< Or else the packages that pip would have to install.
};

/// For `options.format`. Throws Error if the tool cannot be used for another reason.
Task<ConversionTool> find_conversion_tool(const Options& options);

/// Names the command that installs them.
std::string how_to_install(std::string_view packages, const Options& options);

/// Throws Error, with the remedy, unless the tool is there and has a font for `sample`.
Task<> require_conversion_tool(const Options& options, std::string sample);

struct Document {
    std::string content;
    std::map<std::string, std::string> figures; ///< LaTeX's, by their paths from its folder.
    std::vector<std::string> warnings;
};

/// Throws Error with the cause. Cancelling it ends the processes and removes their files.
Task<Document> convert(const Options& options, std::string html);

/// Blocks. A figure is named by its content, so the documents of a folder can share them.
void store_figures(const Document& document, const std::filesystem::path& folder);

/// As in "The pdf file was not made. … The solutions are in FILE."
Error not_converted(const Error& cause, const Options& options, const std::filesystem::path& kept);

} // namespace mathsolver::solver
