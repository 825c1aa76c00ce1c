#include "batch/result_json.hpp"

#include "record/record.hpp"

namespace mathsolver::batch {

namespace fs = std::filesystem;
using base::or_null;

std::string result_line(const BatchResult& result, const fs::path& folder) {
    base::JsonWriter out;
    record::write_result(out.open('{'), result.solution, folder, {result.expected, result.correct});
    out.name("sample").value(result.sample);
    out.name("graded_answer").value(or_null(result.graded_answer));
    out.name("first_correct").value(or_null(result.first_correct));
    out.name("corrections").value(result.corrections);
    out.name("cut_off").value(result.cut_off);
    out.name("address").text_or_null(result.address);
    out.name("unreadable").value(result.unreadable);
    return std::move(out.close('}')).finish();
}

json::object score_json(const Score& score) {
    return {{"scored", score.scored},
            {"correct", score.correct},
            {"accuracy", or_null(score.accuracy)},
            {"standard_error", or_null(score.standard_error)}};
}

json::object groups_json(const BatchSummary& summary) {
    json::object groups;
    for (const auto& [column, values] : summary.groups) {
        auto& scores = groups[column].emplace_object();
        for (const auto& [value, score] : values) {
            scores[value] = score_json(score);
        }
    }
    return groups;
}

std::string summary_line(const BatchSummary& summary, const fs::path& folder) {
    json::object object{
        {"total", summary.total},       {"solved", summary.solved},
        {"declined", summary.declined}, {"incomplete", summary.incomplete},
        {"failed", summary.failed},     {"missing", summary.missing},
        {"verified", summary.verified}, {"proved", summary.proved},
        {"refuted", summary.refuted},   {"reproduced", summary.reproduced},
        {"disputed", summary.disputed}, {"with_false_line", summary.with_false_line}};
    for (const auto& member : score_json(summary.score)) {
        object.insert(member);
    }
    json::object pass_at;
    for (const auto& [k, rate] : summary.pass_at) {
        pass_at[std::to_string(k)] = rate;
    }
    object.insert({{"groups", groups_json(summary)},
                   {"pass_at", pass_at},
                   {"majority_accuracy", or_null(summary.majority_accuracy)},
                   {"usage", record::usage_json(summary.usage)},
                   {"cost_usd", record::rounded(summary.cost_usd, 1e8)},
                   {"seconds", record::rounded(summary.seconds, 1e3)},
                   {"results", record::path_json(summary.results, folder)},
                   {"table", record::path_json(summary.table, folder)},
                   {"document", record::path_json(summary.document, folder)},
                   {"conversion_error", record::error_json(summary.conversion_error)},
                   {"error", record::error_json(summary.stopped)}});
    json::array sources;
    for (const ResultSource& source : summary.sources) {
        sources.push_back(json::object{{"address", or_null(source.address)},
                                       {"model", source.model},
                                       {"results", source.results}});
    }
    object["cut_off"] = summary.cut_off;
    object["unreadable"] = summary.unreadable;
    object["corrections"] = summary.corrections;
    object["first_try"] = score_json(summary.first_try);
    object["model"] = or_null(summary.model);
    object["settings"] = summary.settings;
    object["sources"] = std::move(sources);
    object["run"] = summary.run;
    json::object line;
    line["summary"] = std::move(object);
    return base::write_json(std::move(line));
}

} // namespace mathsolver::batch

std::string mathsolver::to_json(const BatchResult& result) {
    return batch::result_line(result, {});
}

std::string mathsolver::to_json(const BatchSummary& summary) {
    return batch::summary_line(summary, {});
}
