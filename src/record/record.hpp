#pragma once

#include "base/json.hpp"
#include "record/check_text.hpp"

#include <mathsolver/solution.hpp>

#include <filesystem>
#include <string>

namespace mathsolver::record {

/// The version of the result object and the record. Every later version must still read this one.
constexpr int format_version = 1;

json::value rounded(std::optional<double> number, double scale);

/// Relative to `folder`, or as it is if that is empty.
json::value path_json(const std::filesystem::path& path, const std::filesystem::path& folder);

json::value error_json(const std::optional<Error>& error);
json::value check_json(const Check& check);
json::value steps_json(const std::optional<StepCheck>& steps);
json::value usage_json(const Usage& usage);

void write_run(base::JsonWriter& out, const Run& run);
void write_file(base::JsonWriter& out, const File& file, const std::filesystem::path& folder);

/// What only a batch knows of a result.
struct Scoring {
    std::optional<std::string> expected;
    std::optional<bool> correct;
};

/// The members of the result object, with paths as path_json() gives them.
void write_result(base::JsonWriter& out, const Solution& solution,
                  const std::filesystem::path& folder, const Scoring& scoring = {});

/// The result object plus `messages`, to be stored at `path`, to which its paths are relative.
std::string render_record(const Solution& solution, const std::filesystem::path& path);

} // namespace mathsolver::record
