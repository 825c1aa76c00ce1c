#include "cas/operations.hpp"

#include "base/text.hpp"
#include "cas/final_box.hpp"
#include "config/conventions.hpp"
#include "record/check_text.hpp"
#include "record/read_record.hpp"

#include <fmt/format.h>

namespace mathsolver::cas {
namespace {

using base::string_field;

struct SymPyGaveUp : Error {
    using Error::Error;
};

void require_finished(const json::value& reply) {
    if (const auto problem = string_field(reply, "error"); !problem.empty()) {
        throw SymPyGaveUp(ErrorKind::internal, fmt::format("SymPy could not finish: {}.", problem));
    }
}

Task<json::value> ask(WorkerPool& workers, json::value request) {
    json::value reply = co_await workers.call(std::move(request));
    require_finished(reply);
    co_return reply;
}

/// Most replies come down to a box that other replies to the problem have too.
std::string_view part_to_grade(const Submission& submission) {
    const std::string_view reply = submission.response;
    const auto box = final_box(reply, !submission.problem.empty());
    // The grader makes an exception for a reply that is the key letter for letter.
    return box && *box != submission.expected && reply != submission.expected ? *box : reply;
}

json::value with_conventions(json::object request, const WorkerPool& workers) {
    if (auto chosen = config::chosen_conventions(workers.options().conventions); !chosen.empty()) {
        request["conventions"] = std::move(chosen);
    }
    return request;
}

json::value about_question(std::string_view op, const std::string& question,
                           const std::vector<std::string>& earlier, const WorkerPool& workers) {
    json::object fields{{"op", op}, {"question", question}};
    if (!earlier.empty()) {
        fields["earlier"] = json::array(earlier.begin(), earlier.end());
    }
    return with_conventions(std::move(fields), workers);
}

} // namespace

Task<Working> solve(WorkerPool& workers, std::string question, std::vector<std::string> earlier) {
    const json::value request = about_question("solve", question, earlier, workers);
    const json::value reply = co_await ask(workers, request);
    if (string_field(reply, "status") != "solved") {
        throw Error(ErrorKind::declined, std::string(string_field(reply, "reason")));
    }
    Working working;
    working.interpretation = string_field(reply, "interpretation");
    working.answer = string_field(reply, "answer");
    working.answer_text = string_field(reply, "answer_text");
    working.text = string_field(reply, "text");
    working.script = {"python", std::string(string_field(reply, "script")),
                      std::string(string_field(reply, "output")), 0};
    for (const auto& figure : base::array_field(reply, "figures")) {
        working.figures.push_back({std::string(string_field(figure, "name")),
                                   base::from_base64(string_field(figure, "base64"))});
    }
    working.question = string_field(reply, "question");
    working.steps = record::read_steps(base::field(reply, "steps"));
    co_return working;
}

Task<QuestionKind> classify(WorkerPool& workers, std::string question,
                            std::vector<std::string> earlier) {
    const json::value request = about_question("classify", question, earlier, workers);
    json::value reply;
    try {
        reply = co_await ask(workers, request);
    } catch (const Error&) {
        co_return QuestionKind::formula; // The check will meet the same failure, and report it.
    }
    const auto kind = string_field(reply, "kind");
    if (kind == "words") {
        co_return QuestionKind::words;
    }
    co_return kind == "no_answer" ? QuestionKind::no_answer : QuestionKind::formula;
}

Task<Check> check(WorkerPool& workers, std::string question, std::string answer,
                  std::string source) {
    json::object fields{{"op", "check"}, {"question", question}, {"answer", answer}};
    if (!source.empty()) {
        fields["reply"] = source;
    }
    const json::value request = with_conventions(std::move(fields), workers);
    Check result;
    try {
        const json::value reply = co_await ask(workers, request);
        result = record::read_check(reply);
    } catch (const Error& error) {
        result.detail = error.what();
    }
    co_return result;
}

Task<Check> check_working(WorkerPool& workers, std::string question, std::string working) {
    const json::value request = with_conventions(
        {{"op", "steps"}, {"working", working}, {"question", base::or_null(question)}}, workers);
    Check result;
    try {
        const json::value reply = co_await ask(workers, request);
        result.steps = record::read_steps(reply);
        result.detail = record::has_claims(result)
                            ? record::steps_text(*result.steps) + "."
                            : "No line makes a mathematical claim that could be read.";
    } catch (const Error& error) {
        result.detail = error.what();
    }
    co_return result;
}

Task<std::string> hint(WorkerPool& workers, std::string question, std::string working, int given) {
    const json::value request = with_conventions({{"op", "hint"},
                                                  {"question", question},
                                                  {"working", base::or_null(working)},
                                                  {"given", given}},
                                                 workers);
    const json::value reply = co_await ask(workers, request);
    if (string_field(reply, "status") != "hint") {
        throw Error(ErrorKind::declined, std::string(string_field(reply, "reason")));
    }
    co_return std::string(string_field(reply, "text"));
}

Task<Comparison> compare(WorkerPool& workers, std::string problem, std::string second_reply,
                         bool ran_code, std::string answer, std::string source) {
    const json::value request = with_conventions({{"op", "second_opinion"},
                                                  {"problem", problem},
                                                  {"restatement", second_reply},
                                                  {"ran_code", ran_code},
                                                  {"answer", answer},
                                                  {"reply", base::or_null(source)}},
                                                 workers);
    Comparison result;
    try {
        const json::value reply = co_await ask(workers, request);
        if (string_field(reply, "outcome") == "agrees") {
            result.outcome = Comparison::Outcome::agrees;
        } else if (string_field(reply, "outcome") == "differs") {
            result.outcome = Comparison::Outcome::differs;
        }
        result.restatement = string_field(reply, "restatement");
        if (const auto value = string_field(reply, "value"); !value.empty()) {
            result.value = value;
        }
        result.computed = base::field(reply, "computed") == true;
        result.detail = string_field(reply, "detail");
    } catch (const Error& error) {
        result.detail = std::string("The second opinion could not be evaluated. ") + error.what();
    }
    co_return result;
}

void require_tolerance(double tolerance) {
    const bool is_fraction = tolerance >= 0 && tolerance < 1; // False for a NaN.
    if (!is_fraction) {
        throw Error(ErrorKind::invalid_input,
                    "--tolerance is a fraction from 0 to below 1. For 1%, give 0.01.");
    }
}

Task<Graded> grade(WorkerPool& workers, Submission submission) {
    require_tolerance(submission.tolerance);
    json::object fields{{"op", "grade"},
                        {"expected", submission.expected},
                        {"problem", base::or_null(submission.problem)},
                        {"tolerance", submission.tolerance},
                        {"question_decides", submission.quiz.has_value()}};
    if (submission.given) {
        fields["given"] = *submission.given;
    } else {
        fields["response"] = part_to_grade(submission);
    }
    json::value request(std::move(fields));

    Graded graded;
    Grade& result = graded.grade;
    try {
        const json::value reply = co_await workers.call_or_recall(std::move(request));
        require_finished(reply);
        graded.timed_out = base::field(reply, "timed_out") == true;
        result.correct = base::field(reply, "correct") == json::value(true);
        result.unreadable = base::field(reply, "unreadable") == json::value(true);
        result.note = string_field(reply, "note");
        if (base::field(reply, "given").is_string()) {
            result.given = string_field(reply, "given");
        }
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::python) {
            throw;
        }
        result.given = submission.given;
        result.error = error;
        graded.timed_out = error.kind() == ErrorKind::timeout;
        graded.was_too_hard =
            graded.timed_out || dynamic_cast<const SymPyGaveUp*>(&error) != nullptr;
    }
    co_return graded;
}

Task<std::vector<std::optional<std::int64_t>>> group(WorkerPool& workers, std::string problem,
                                                     std::vector<std::string> answers) {
    json::object fields{{"op", "group"}, {"problem", problem}};
    fields["answers"] = json::array(answers.begin(), answers.end());
    const json::value request(std::move(fields));
    std::vector<std::optional<std::int64_t>> groups(answers.size());
    json::value reply;
    try {
        reply = co_await ask(workers, request);
    } catch (const Error&) {
        co_return groups; // The comparisons will meet the same failure, or do without.
    }
    const auto& found = base::array_field(reply, "groups");
    for (std::size_t i = 0; i < groups.size() && found.size() == groups.size(); ++i) {
        if (found[i].is_int64()) {
            groups[i] = found[i].get_int64();
        }
    }
    co_return groups;
}

Task<json::value> versions(WorkerPool& workers) {
    return ask(workers, json::object{{"op", "versions"}});
}

} // namespace mathsolver::cas
