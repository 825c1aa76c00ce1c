#include "mcp/results.hpp"

#include "base/text.hpp"
#include "engine/formula_engine.hpp"
#include "engine/picture_size.hpp"
#include "record/record.hpp"
#include "report/markdown.hpp"

#include <fmt/format.h>

namespace mathsolver::mcp {
namespace {

using report::add_block;

// A host cuts a long result wherever it likes. This leaves room for the verdict.
constexpr std::size_t longest_working = 30'000;
constexpr std::size_t most_false_lines = 20;

CallResult with_text(std::string_view text, json::value structured) {
    CallResult result;
    result.content.emplace_back(json::object{{"type", "text"}, {"text", text}});
    result.structured = std::move(structured);
    return result;
}

std::string verdict_summary(const Check& check) {
    const std::string verdict = record::verdict_text(check.verdict, check.basis);
    if (check.disputed) {
        return "Verdict: unchecked, and disputed. A second opinion came to another answer, so do "
               "not rely on this one.";
    }
    if (check.verdict == Verdict::verified) {
        return fmt::format("Verdict: {}. The answer passed an independent test, for the question "
                           "as it was read.",
                           verdict);
    }
    if (check.verdict == Verdict::reproduced) {
        return fmt::format("Verdict: {}. The same result came a second time, which is evidence "
                           "and no proof.",
                           verdict);
    }
    if (check.verdict == Verdict::refuted) {
        return fmt::format("Verdict: {}. Do not use this answer.", verdict);
    }
    return "Verdict: unchecked. The answer could NOT be tested, and may be right or wrong. Do not "
           "present it as checked or correct.";
}

std::string working_summary(const StepCheck& steps) {
    std::string text = "Working: " + record::steps_text(steps) + ".";
    if (!steps.false_lines.empty()) {
        text += " The working is WRONG, whatever the final answer.";
    } else if (steps.untested > 0) {
        text += " An untested line may be right or wrong.";
    }
    return text;
}

std::string false_lines_text(const Check& check) {
    std::string text;
    const auto lines = check.steps ? check.steps->false_lines : std::vector<FalseLine>();
    for (std::size_t i = 0; i < std::min(lines.size(), most_false_lines); ++i) {
        add_block(text,
                  fmt::format("Line {} is false: {}\n{}", lines[i].line,
                              base::excerpt(lines[i].text, 300), record::reason_text(lines[i])));
    }
    if (lines.size() > most_false_lines) {
        add_block(text, fmt::format("{} more lines are false.", lines.size() - most_false_lines));
    }
    return text;
}

json::object verdict_fields(std::string_view summary, const Check& check) {
    json::value all = record::check_json(check);
    json::object fields;
    fields["summary"] = summary;
    for (const auto* name : {"verdict", "basis", "detail", "parts", "steps"}) {
        fields[name] = std::move(all.at(name));
    }
    return fields;
}

std::string error_text(const Error& error) {
    std::string text = base::printable(error.what());
    // That advice is for a terminal. Here a key in the environment changes nothing.
    base::replace_all(text, engine::advice_to_ask_a_model,
                      " Ask again as a short instruction with formulas, as in \"solve 3x + 5 = "
                      "20\"; or work it out yourself, and test the result with `check`.");
    const auto& id = error.request_id();
    return id.empty() ? text : fmt::format("{} (request id: {})", text, id);
}

struct ListedFiles {
    explicit ListedFiles(const std::vector<File>& files) {
        for (const File& file : files) {
            add(file);
        }
    }

    void add(const File& file) {
        const auto type = file.content ? engine::picture_type(*file.content) : "";
        const bool shown =
            !type.empty() && file.content->size() <= max_image_size && images.size() < max_images;
        std::optional<std::string> error = file.error;
        if (shown) {
            images.emplace_back(json::object{
                {"type", "image"}, {"mimeType", type}, {"data", base::to_base64(*file.content)}});
        } else if (!error && file.path.empty()) {
            error = "It cannot be shown as an image, and files are kept only if the server is "
                    "started with --out DIR.";
        }
        entries.emplace_back(json::object{{"name", file.name},
                                          {"path", record::path_json(file.path, {})},
                                          {"shown", shown},
                                          {"error", base::or_null(error)}});
        add_block(text,
                  fmt::format("File {}:{}{}{}", base::excerpt(file.name, 100),
                              shown ? " It is attached as an image." : "",
                              file.path.empty() ? "" : " It is saved as " + file.path.string(),
                              error ? " " + *error : ""));
    }

    json::array images;
    json::array entries;
    std::string text;
};

bool has_no_answer(const Solution& solution) {
    return !solution.answer && solution.check.verdict == Verdict::unchecked;
}

std::string solve_summary(const Solution& solution) {
    if (solution.status != Status::solved) {
        return fmt::format("Not solved ({}). {}", to_string(solution.status),
                           solution.error ? error_text(*solution.error) : "");
    }
    std::string summary = has_no_answer(solution)
                              ? "Verdict: unchecked. There is no final answer to test, "
                                "as with a plot or a proof."
                              : verdict_summary(solution.check);
    if (record::has_false_line(solution.check)) {
        summary += " " + working_summary(*solution.check.steps);
    }
    return summary;
}

std::string shortened_working(const std::string& text) {
    const auto start = base::first_characters(text, longest_working);
    return start.size() == text.size()
               ? text
               : fmt::format("{}\n\n[The rest of the working, {} bytes, is left out.]", start,
                             text.size() - start.size());
}

} // namespace

CallResult solve_result(const Solution& solution, const std::vector<std::string>& notices) {
    const std::string summary = solve_summary(solution);
    const std::string working = shortened_working(solution.text);
    ListedFiles files(solution.files);

    std::string text;
    if (solution.status == Status::solved && solution.answer) {
        text =
            "Answer: " + (solution.answer_text.empty() ? *solution.answer : solution.answer_text);
    }
    add_block(text, summary);
    if (solution.status == Status::solved && !has_no_answer(solution)) {
        add_block(text, solution.check.detail);
    }
    add_block(text, false_lines_text(solution.check));
    if (!solution.interpretation.empty() && !text.ends_with(solution.interpretation)) {
        add_block(text, "Interpreted as: " + solution.interpretation);
    }
    json::array warnings;
    for (const auto& notice : notices) {
        add_block(text, "Warning: " + notice);
        warnings.emplace_back(notice);
    }
    add_block(text, files.text);
    add_block(text, solution.report.empty() ? "" : "Report: " + solution.report.string());
    add_block(text, working);

    json::object fields = verdict_fields(summary, solution.check);
    fields["status"] = to_string(solution.status);
    fields["answer"] = base::or_null(solution.answer);
    fields["answer_text"] = base::or_null(solution.answer_text);
    fields["interpretation"] = base::or_null(solution.interpretation);
    fields["disputed"] = solution.check.disputed;
    fields["files"] = std::move(files.entries);
    fields["report"] = record::path_json(solution.report, {});
    fields["notices"] = std::move(warnings);
    fields["model"] = base::or_null(solution.model);
    fields["cost_usd"] = record::rounded(solution.cost_usd, 1e8);
    fields["text"] = working;

    CallResult result = with_text(text, std::move(fields));
    for (auto& image : files.images) {
        result.content.push_back(std::move(image));
    }
    result.is_error = solution.status != Status::solved;
    return result;
}

CallResult check_result(const std::optional<Check>& of_answer,
                        const std::optional<Check>& of_working) {
    Check check = of_answer ? *of_answer : *of_working;
    std::string summary = of_answer ? verdict_summary(check) : "";
    if (of_answer && check.verdict == Verdict::unchecked) {
        summary += " If something could not be read, write it as plain formulas and try again.";
    }
    if (of_working) {
        check.steps = of_working->steps;
        summary += of_answer ? " " : "";
        summary += record::has_claims(check)
                       ? working_summary(*check.steps)
                       : "The working could NOT be tested. " + of_working->detail;
    }
    if (!of_answer) {
        summary += " No final answer was given, so the verdict is unchecked.";
    }
    std::string text = summary;
    add_block(text, of_answer ? check.detail : "");
    add_block(text, false_lines_text(check));
    return with_text(text, verdict_fields(summary, check));
}

CallResult grade_result(const Grade& grade) {
    // The grader counts what it cannot read as wrong. A model must not tell a student so.
    const bool is_decided = grade.correct.has_value() && !grade.unreadable;
    const std::string note = grade.error ? error_text(*grade.error) : grade.note;
    std::string summary = "Undecided: the two could NOT be compared. The given answer may be right "
                          "or wrong.";
    if (is_decided) {
        summary = *grade.correct ? "Correct: the given answer matches the expected one."
                                 : "Incorrect: the given answer does not match the expected one.";
    }
    std::string text = summary;
    add_block(text, note);
    return with_text(
        text, json::object{{"summary", summary},
                           {"correct", is_decided ? json::value(*grade.correct) : json::value()},
                           {"given", base::or_null(grade.given)},
                           {"note", base::or_null(note)}});
}

CallResult error_result(const Error& error) {
    CallResult result = with_text(error_text(error), nullptr);
    result.is_error = true;
    return result;
}

} // namespace mathsolver::mcp
