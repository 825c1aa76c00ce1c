#include "batch/kept_runs.hpp"

#include "base/os/atomic_file.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace mathsolver::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kept_prefix = "run-";

std::string prefix_of(std::string_view run) {
    return fmt::format("{}{}.", kept_prefix, run);
}

/// Renames the results, the table and the documents, in whichever formats there are.
void rename_outputs(const BatchFolder& folder, const std::string& from, const std::string& to) {
    const auto results = from + folder.file("results", "").filename().string();
    const auto documents = from + folder.file("solutions", "").filename().string();
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder.path())) {
        // Other versions of the document have a suffix, and a user's own copy may have another.
        const auto stem = entry.path().stem().string();
        if (stem == results || stem == documents || stem == documents + "_no-code" ||
            stem == documents + "_answers") {
            names.push_back(entry.path().filename().string());
        }
    }
    for (const auto& name : names) {
        std::error_code error;
        fs::rename(folder.path() / name, folder.path() / (to + name.substr(from.size())), error);
        if (error) {
            base::cannot_write(folder.path(), error.value());
        }
    }
}

void write_kept_summary(json::value summary, const std::string& prefix, const fs::path& path) {
    for (const char* name : {"results", "table", "document"}) {
        if (const auto file = base::string_field(summary, name); !file.empty()) {
            summary.get_object()[name] = prefix + std::string(file);
        }
    }
    json::object line;
    line["summary"] = std::move(summary);
    base::AtomicFile file(path.parent_path());
    file.append(base::write_json(std::move(line)) + "\n");
    file.publish_over(path);
}

} // namespace

json::value read_summary(const fs::path& file) {
    if (std::error_code error; !fs::is_regular_file(file, error)) {
        return nullptr;
    }
    const auto line = base::parse_json(base::read_file(file, "the summary", 256)).value_or(nullptr);
    const auto& summary = base::field(line, "summary");
    return summary.is_object() ? summary : json::value();
}

std::string keep_other_run(const BatchFolder& folder, const std::string& name) {
    const auto summary_file = folder.file("summary", ".json");
    const auto kept_summary = [&](std::string_view run) {
        return folder.path() / (prefix_of(run) + summary_file.filename().string());
    };
    const json::value summary = read_summary(summary_file);
    std::string other = base::slug(base::first_characters(base::string_field(summary, "run"), 60));
    if (other == name) {
        return "";
    }
    std::string news;
    std::error_code ignored;
    if (summary.is_object()) {
        other = other.empty() ? "earlier" : other; // The first release named no run.
        // The summary goes last, so that after a crash the next run finishes the move.
        rename_outputs(folder, "", prefix_of(other));
        write_kept_summary(summary, prefix_of(other), kept_summary(other));
        fs::remove(summary_file, ignored);
        news = fmt::format("The last run's files are kept as {}*. To compare the runs: mathsolver "
                           "compare {}",
                           prefix_of(other), base::printable(folder.path().string()));
    }
    rename_outputs(folder, prefix_of(name), "");
    fs::remove(kept_summary(name), ignored);
    return news;
}

std::vector<fs::path> runs_in(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> dated;
    for (const auto& entry : fs::directory_iterator(folder)) {
        const auto name = entry.path().filename().string();
        if (name == "results.jsonl") {
            dated.emplace_back(fs::file_time_type::max(), entry.path());
        } else if (name.starts_with(kept_prefix) && name.ends_with(".results.jsonl")) {
            dated.emplace_back(entry.last_write_time(), entry.path());
        }
    }
    std::ranges::sort(dated);
    std::vector<fs::path> files;
    files.reserve(dated.size());
    for (auto& [time, file] : dated) {
        files.push_back(std::move(file));
    }
    return files;
}

} // namespace mathsolver::batch
