#include "report/record.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

#include <cmath>

namespace mathsolver {

namespace fs = std::filesystem;
using base::or_null;

json::value report::rounded(std::optional<double> number, double scale) {
    return number ? json::value(std::round(*number * scale) / scale) : json::value();
}

json::value report::path_json(const fs::path& path, const fs::path& folder) {
    const bool as_is = folder.empty() || path.empty();
    return or_null((as_is ? path : path.lexically_relative(folder)).string());
}

json::value report::usage_json(const Usage& usage) {
    return json::object{{"input_tokens", usage.input_tokens},
                        {"output_tokens", usage.output_tokens},
                        {"cache_creation_input_tokens", usage.cache_creation_input_tokens},
                        {"cache_read_input_tokens", usage.cache_read_input_tokens}};
}

json::object report::result_object(const Solution& solution, const fs::path& folder) {
    json::array runs;
    for (const Run& run : solution.runs) {
        runs.push_back(json::object{{"language", run.language},
                                    {"code", run.code},
                                    {"output", run.output},
                                    {"exit_code", or_null(run.exit_code)}});
    }
    json::array files;
    for (const File& file : solution.files) {
        files.push_back(json::object{{"name", file.name},
                                     {"path", path_json(file.path, folder)},
                                     {"error", or_null(file.error)}});
    }
    return {
        {"format", report::format_version},
        {"id", solution.id},
        {"problem", solution.problem},
        {"attachments", json::array(solution.attachments.begin(), solution.attachments.end())},
        {"earlier_questions",
         json::array(solution.earlier_questions.begin(), solution.earlier_questions.end())},
        {"transcription", or_null(solution.transcription)},
        {"engine", to_string(solution.engine)},
        {"model", or_null(solution.model)},
        {"status", to_string(solution.status)},
        {"answer", or_null(solution.answer)},
        {"answer_text", or_null(solution.answer_text)},
        {"interpretation", or_null(solution.interpretation)},
        {"text", solution.text},
        {"check", report::check_json(solution.check)},
        {"runs", std::move(runs)},
        {"files", std::move(files)},
        {"report", path_json(solution.report, folder)},
        {"record", path_json(solution.record, folder)},
        {"usage", usage_json(solution.usage)},
        {"cost_usd", rounded(solution.cost_usd, 1e8)},
        {"seconds", rounded(solution.seconds, 1e3)},
        {"first_token_seconds", rounded(solution.first_token_seconds, 1e3)},
        {"error", report::error_json(solution.error)},
        {"expected", nullptr},
        {"correct", nullptr},
    };
}

json::value report::error_json(const std::optional<Error>& error) {
    if (!error) {
        return nullptr;
    }
    return json::object{{"kind", to_string(error->kind())},
                        {"message", base::printable(error->what())},
                        {"request_id", or_null(error->request_id())}};
}

json::value report::check_json(const Check& check) {
    return json::object{{"verdict", to_string(check.verdict)}, {"detail", check.detail}};
}

std::string to_json(const Solution& solution) {
    return base::write_json(report::result_object(solution, {}));
}

std::string report::render_record(const Solution& solution, const fs::path& path) {
    json::object record = result_object(solution, path.parent_path());
    record["record"] = path.filename().string();
    record["messages"] = solution.messages;
    return base::write_json(std::move(record)) + "\n";
}

} // namespace mathsolver
