#include "record/record.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "record/layout.hpp"

#include <cmath>

namespace mathsolver {

namespace fs = std::filesystem;
using base::or_null;

json::value record::rounded(std::optional<double> number, double scale) {
    return number ? json::value(std::round(*number * scale) / scale) : json::value();
}

json::value record::path_json(const fs::path& path, const fs::path& folder) {
    const bool as_is = folder.empty() || path.empty();
    return or_null(as_is ? path.string() : way_from(folder, path));
}

json::value record::usage_json(const Usage& usage) {
    return json::object{{"input_tokens", usage.input_tokens},
                        {"output_tokens", usage.output_tokens},
                        {"cache_creation_input_tokens", usage.cache_creation_input_tokens},
                        {"cache_read_input_tokens", usage.cache_read_input_tokens}};
}

namespace {

void write_texts(base::JsonWriter& out, const std::vector<std::string>& texts) {
    out.open('[');
    for (const auto& text : texts) {
        out.text(text);
    }
    out.close(']');
}

json::array false_lines_json(const std::vector<FalseLine>& lines) {
    json::array array;
    for (const FalseLine& line : lines) {
        array.push_back(json::object{{"line", line.line},
                                     {"text", line.text},
                                     {"why", line.why},
                                     {"slip", or_null(line.slip)}});
    }
    return array;
}

json::value second_opinion_json(const std::optional<SecondOpinion>& second) {
    if (!second) {
        return nullptr;
    }
    json::array runs;
    for (const Run& run : second->runs) {
        runs.push_back(json::object{{"language", run.language},
                                    {"code", run.code},
                                    {"output", run.output},
                                    {"exit_code", or_null(run.exit_code)}});
    }
    return json::object{{"model", second->model},
                        {"restatement", or_null(second->restatement)},
                        {"answer", or_null(second->answer)},
                        {"computed", second->computed},
                        {"runs", std::move(runs)},
                        {"usage", record::usage_json(second->usage)},
                        {"cost_usd", record::rounded(second->cost_usd, 1e8)}};
}

void write_members(base::JsonWriter& out, const Solution& solution, const fs::path& folder,
                   const fs::path& record, const record::Scoring& scoring) {
    using namespace record;
    out.name("format").value(format_version);
    out.name("id").text(solution.id);
    out.name("problem").text(solution.problem);
    write_texts(out.name("attachments"), solution.attachments);
    write_texts(out.name("earlier_questions"), solution.earlier_questions);
    out.name("transcription").text_or_null(solution.transcription);
    out.name("engine").text(to_string(solution.engine));
    out.name("model").text_or_null(solution.model);
    out.name("status").text(to_string(solution.status));
    out.name("answer").value(or_null(solution.answer));
    out.name("answer_text").text_or_null(solution.answer_text);
    out.name("interpretation").text_or_null(solution.interpretation);
    out.name("text").text(solution.text);
    out.name("check").value(check_json(solution.check));
    out.name("runs").open('[');
    for (const Run& run : solution.runs) {
        write_run(out, run);
    }
    out.close(']').name("files").open('[');
    for (const File& file : solution.files) {
        write_file(out, file, folder);
    }
    out.close(']');
    out.name("report").value(path_json(solution.report, folder));
    if (!base::is_utf8(solution.report_text)) {
        out.name("report_base64").text(base::to_base64(solution.report_text)); // A PDF, say.
    } else if (!solution.report_text.empty()) {
        out.name("report_text").text(solution.report_text);
    }
    out.name("record").value(path_json(record, folder));
    out.name("usage").value(usage_json(solution.usage));
    out.name("cost_usd").value(rounded(solution.cost_usd, 1e8));
    out.name("seconds").value(rounded(solution.seconds, 1e3));
    out.name("first_token_seconds").value(rounded(solution.first_token_seconds, 1e3));
    out.name("error").value(error_json(solution.error));
    out.name("expected").value(or_null(scoring.expected));
    out.name("correct").value(or_null(scoring.correct));
}

} // namespace

void record::write_run(base::JsonWriter& out, const Run& run) {
    out.open('{').name("language").text(run.language).name("code").text(run.code);
    out.name("output").text(run.output).name("exit_code").value(or_null(run.exit_code));
    out.close('}');
}

void record::write_file(base::JsonWriter& out, const File& file, const fs::path& folder) {
    out.open('{').name("name").text(file.name).name("path").value(path_json(file.path, folder));
    out.name("error").value(or_null(file.error));
    if (file.content) {
        out.name("base64").text(base::to_base64(*file.content));
    }
    out.close('}');
}

void record::write_result(base::JsonWriter& out, const Solution& solution, const fs::path& folder,
                          const Scoring& scoring) {
    write_members(out, solution, folder, solution.record, scoring);
}

json::value record::error_json(const std::optional<Error>& error) {
    if (!error) {
        return nullptr;
    }
    return json::object{{"kind", to_string(error->kind())},
                        {"message", base::printable(error->what())},
                        {"request_id", or_null(error->request_id())}};
}

json::value record::steps_json(const std::optional<StepCheck>& steps) {
    if (!steps) {
        return nullptr;
    }
    json::object object{{"tested", steps->tested}, {"untested", steps->untested}};
    object["false"] = false_lines_json(steps->false_lines);
    if (!steps->superseded.empty()) {
        object["superseded"] = false_lines_json(steps->superseded);
    }
    return object;
}

json::value record::check_json(const Check& check) {
    const auto basis_json = [](std::optional<Basis> basis) {
        return basis ? json::value(to_string(*basis)) : json::value();
    };
    json::array parts;
    for (const PartCheck& part : check.parts) {
        parts.push_back(json::object{{"label", part.label},
                                     {"verdict", to_string(part.verdict)},
                                     {"detail", part.detail},
                                     {"basis", basis_json(part.basis)}});
    }
    return json::object{{"verdict", to_string(check.verdict)},
                        {"detail", check.detail},
                        {"basis", basis_json(check.basis)},
                        {"parts", std::move(parts)},
                        {"steps", steps_json(check.steps)},
                        {"disputed", check.disputed},
                        {"second_opinion", second_opinion_json(check.second_opinion)}};
}

std::string to_json(const Solution& solution) {
    base::JsonWriter out;
    record::write_result(out.open('{'), solution, {});
    return std::move(out.close('}')).finish();
}

std::string record::render_record(const Solution& solution, const fs::path& path) {
    base::JsonWriter out;
    write_members(out.open('{'), solution, path.parent_path(), path, {});
    out.name("messages").open('[');
    for (const auto& message : solution.messages) {
        out.value(message);
    }
    return std::move(out.close(']').close('}')).finish() + "\n";
}

} // namespace mathsolver
