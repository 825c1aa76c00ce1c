#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

namespace mathsolver::record {

/// The names that one solve would like in the output folder. Taken ones later gain a suffix.
class Layout {
public:
    /// A `tag` keeps the files of problems apart when several machines' folders are merged.
    Layout(std::filesystem::path out, std::string_view question,
           std::chrono::system_clock::time_point started, std::string_view tag = "");

    [[nodiscard]] const std::filesystem::path& root() const { return out_; }
    [[nodiscard]] std::filesystem::path report() const;
    [[nodiscard]] std::filesystem::path record() const;

    /// For a file that somebody else named: see safe_file_name().
    [[nodiscard]] std::filesystem::path file(std::string_view untrusted_name,
                                             std::string_view signature) const;

private:
    std::filesystem::path out_;
    std::string file_prefix_;
    std::string stem_;
};

/// The file's first bytes supply a missing image extension.
std::string safe_file_name(std::string_view untrusted_name, std::string_view signature);

bool is_image(const std::filesystem::path& path);

/// The same as `file.lexically_relative(folder)`, without its allocation for each part.
std::string way_from(const std::filesystem::path& folder, const std::filesystem::path& file);

} // namespace mathsolver::record
