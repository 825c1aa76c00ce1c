#include "cli/commands/grade_view.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "batch/result_json.hpp"
#include "record/record.hpp"
#include "report/scores.hpp"

#include <fmt/format.h>

namespace mathsolver::cli {

GradeView::GradeView(const Arguments& arguments, Console::Channel& out)
    : json_(arguments.json), with_steps_(arguments.fields.for_steps), out_(out),
      groups_(arguments.batch.group_by, 1) {}

void GradeView::add(const Submission& submission, const GradedRow& row) {
    const Grade& grade = row.grade;
    ++total_;
    correct_ += grade.correct == true ? 1U : 0U;
    ungraded_ += grade.correct ? 0U : 1U;
    unreadable_ += grade.unreadable ? 1U : 0U;
    with_tested_line_ += row.lines.steps && row.lines.steps->tested > 0 ? 1U : 0U;
    with_false_line_ += record::has_false_line(row.lines) ? 1U : 0U;
    has_failed_ = has_failed_ || grade.error;
    if (!submission.groups.empty()) {
        if (submission.sample.value_or(1) == 1) {
            count_samples();
            problem_.groups = submission.groups;
        }
        samples_.emplace_back().correct = grade.correct;
    }
    if (json_) {
        print_json(submission, row);
    } else {
        print(submission, row);
    }
}

void GradeView::count_samples() {
    if (!samples_.empty()) {
        groups_.add(problem_, samples_, nullptr);
        samples_.clear();
    }
}

void GradeView::summarize(const json::object& more) {
    count_samples();
    const BatchSummary grouped = groups_.summary();
    const std::size_t graded = total_ - ungraded_;
    const double accuracy = static_cast<double>(correct_) / static_cast<double>(graded);
    if (json_) {
        json::object summary{{"total", total_},
                             {"correct", correct_},
                             {"wrong", graded - correct_},
                             {"ungraded", ungraded_},
                             {"accuracy", graded > 0 ? json::value(accuracy) : json::value()},
                             {"unreadable", unreadable_},
                             {"groups", batch::groups_json(grouped)}};
        if (with_steps_) {
            summary["with_tested_line"] = with_tested_line_;
            summary["with_false_line"] = with_false_line_;
        }
        summary.insert(more.begin(), more.end());
        json::object line;
        line["summary"] = std::move(summary);
        out_.print_raw(base::write_json(line) + "\n");
        return;
    }
    out_.print("\n");
    if (graded > 0 || !with_steps_) {
        out_.print(fmt::format("{} of {} correct", correct_, graded), Style::bold);
        out_.print(graded > 0 ? fmt::format(" ({:.1f}%)", 100 * accuracy) : "");
        out_.print(unreadable_ > 0 ? fmt::format("; {} unreadable, counted as wrong", unreadable_)
                                   : "");
        out_.print(ungraded_ > 0 ? fmt::format("; {} more not graded\n", ungraded_) : "\n");
    }
    for (const auto& [column, values] : grouped.groups) {
        for (const auto& [value, score] : values) {
            out_.print(fmt::format("  {} {}: {}\n", column, base::excerpt(value, 40),
                                   report::score_text(score)));
        }
    }
    if (with_steps_) {
        out_.print(fmt::format("{} of {} with a tested line, {} with a false one\n",
                               with_tested_line_, total_, with_false_line_),
                   Style::bold);
    }
}

bool GradeView::has_expected(const Submission& submission) const {
    return !with_steps_ || !submission.expected.empty();
}

void GradeView::print(const Submission& submission, const GradedRow& row) {
    const Grade& grade = row.grade;
    const bool has_false_line = record::has_false_line(row.lines);
    const bool has_tested_line = row.lines.steps && row.lines.steps->tested > 0;
    if (has_expected(submission) ? !grade.correct || grade.unreadable : !has_tested_line) {
        out_.print("? ", Style::warning);
    } else {
        const bool is_right = grade.correct.value_or(!has_false_line);
        out_.print(is_right ? "✓ " : "✗ ", is_right ? Style::good : Style::bad);
    }
    const auto remark =
        grade.error ? describe(*grade.error) : base::excerpt(readable(grade.note), 200);
    out_.print(fmt::format("{}{}: {}{}\n", base::excerpt(submission.id, submission.quiz ? 80 : 40),
                           submission.sample ? fmt::format(" #{}", *submission.sample) : "",
                           findings(submission, row), remark.empty() ? "" : ". " + remark));
    if (has_false_line) {
        const FalseLine& first = row.lines.steps->false_lines.front();
        out_.print(fmt::format("  Line {}: {}. {}\n", first.line, readable_line(first.text, 100),
                               base::excerpt(readable(record::reason_text(first)), 300)));
    }
}

std::string GradeView::findings(const Submission& submission, const GradedRow& row) const {
    std::string text;
    if (has_expected(submission)) {
        // Of a worked solution, the last line is the one with the answer.
        const auto expected =
            std::string_view(submission.expected).substr(submission.expected.rfind('\n') + 1);
        const std::string given = row.grade.given.value_or("");
        text = fmt::format("{}given {}",
                           expected.empty() && submission.quiz
                               ? ""
                               : "expected " + readable_line(expected, 60) + ", ",
                           given.empty() ? "no answer" : readable_line(given, 60));
    }
    if (with_steps_) {
        text += text.empty() ? "" : "; ";
        text +=
            record::has_claims(row.lines) ? record::steps_text(*row.lines.steps) : "no line tested";
    }
    return text;
}

void GradeView::print_json(const Submission& submission, const GradedRow& row) {
    const Grade& grade = row.grade;
    json::object line{
        {"format", record::format_version},
        {"id", submission.id},
        {"sample", base::or_null(submission.sample)},
        {"expected", has_expected(submission) ? json::value(submission.expected) : json::value()},
        {"given", base::or_null(grade.given)},
        {"correct", base::or_null(grade.correct)},
        {"error", record::error_json(grade.error)},
        {"unreadable", grade.unreadable},
        {"note", base::or_null(grade.note)}};
    if (submission.quiz) {
        line["student"] = submission.quiz->student;
        line["question"] = submission.quiz->question;
    }
    if (with_steps_) {
        line["steps"] = record::steps_json(row.lines.steps);
    }
    out_.print_raw(base::write_json(line) + "\n");
}

} // namespace mathsolver::cli
