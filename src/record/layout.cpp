#include "record/layout.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <ctime>

namespace mathsolver::record {
namespace {

namespace fs = std::filesystem;

// At four bytes a character, this still leaves room within the limit of 255 bytes on a name.
constexpr std::size_t name_length = 50;

std::string timestamp(std::chrono::system_clock::time_point time) {
    const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
    std::tm local{};
    ::localtime_r(&seconds, &local);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d_%H%M%S", &local)};
}

std::string safe_name(std::string_view text, const char* fallback) {
    const auto name = base::slug(base::first_characters(text, name_length));
    return name.empty() ? fallback : name;
}

std::string extension_from(std::string_view signature) {
    if (signature.starts_with("\x89PNG")) {
        return ".png";
    }
    return signature.starts_with("\xFF\xD8\xFF") ? ".jpg" : "";
}

/// Whether it is only names, with single slashes between them.
bool is_straight(std::string_view path) {
    return !path.empty() && !path.starts_with('.') && !path.ends_with('/') &&
           path.find("/.") == std::string_view::npos && path.find("//") == std::string_view::npos;
}

} // namespace

Layout::Layout(fs::path out, std::string_view question,
               std::chrono::system_clock::time_point started, std::string_view tag)
    : out_(std::move(out)), file_prefix_(timestamp(started) + "_"),
      stem_(file_prefix_ + safe_name(question, "question")) {
    if (!tag.empty()) {
        // Ids often differ only at the end, and a long name must still fit.
        std::string plain(tag);
        std::erase_if(plain, [](char c) { return !base::is_letter(c) && !base::is_digit(c); });
        file_prefix_ += plain.substr(plain.size() - std::min<std::size_t>(plain.size(), 12)) + "_";
    }
}

fs::path Layout::report() const {
    return out_ / "reports" / (stem_ + ".md");
}

fs::path Layout::record() const {
    return out_ / "records" / (stem_ + ".json");
}

std::string safe_file_name(std::string_view untrusted_name, std::string_view signature) {
    std::string stem(untrusted_name.substr(untrusted_name.find_last_of("/\\") + 1));
    std::string extension = extension_from(signature);
    if (const auto dot = stem.rfind('.'); dot != std::string::npos) {
        const auto ending = base::to_lower(stem.substr(dot + 1));
        const auto plain = [](char c) { return base::is_letter(c) || base::is_digit(c); };
        if (!ending.empty() && ending.size() <= 10 && std::ranges::all_of(ending, plain)) {
            extension = "." + ending;
            stem.erase(dot);
        }
    }
    std::ranges::replace(stem, '.', '_');
    return safe_name(stem, "file") + extension;
}

fs::path Layout::file(std::string_view untrusted_name, std::string_view signature) const {
    const fs::path name = file_prefix_ + safe_file_name(untrusted_name, signature);
    return out_ / (is_image(name) ? "images" : "files") / name;
}

std::string way_from(const fs::path& folder, const fs::path& file) {
    const std::string from = folder.native() + '/';
    const std::string& to = file.native();
    if (!is_straight(folder.native()) || !is_straight(to) || from.starts_with(to + '/') ||
        folder.is_absolute() != file.is_absolute()) {
        return file.lexically_relative(folder).string();
    }
    const auto alike = std::string_view(from.begin(), std::ranges::mismatch(from, to).in1);
    const std::size_t shared = alike.rfind('/') + 1; // 0 if there is none.
    std::string way;
    for (const char c : std::string_view(from).substr(shared)) {
        way += c == '/' ? "../" : "";
    }
    return way.append(to, shared);
}

bool is_image(const fs::path& path) {
    constexpr auto extensions =
        std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"});
    return std::ranges::count(extensions, path.extension().string()) > 0;
}

} // namespace mathsolver::record
