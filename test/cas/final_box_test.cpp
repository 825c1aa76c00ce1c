#include "base/text.hpp"
#include "cas/final_box.hpp"
#include "cas/worker_pool.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

struct Shortening : Scene {
    /// Whether it was shortened. If so, the grader must say of the box what it says of the whole.
    bool check(const std::string& reply, const char* expected, const char* problem) {
        const auto box = cas::final_box(reply, *problem != '\0');
        if (box) {
            CAPTURE(reply);
            CHECK(grade(*box, expected, problem) == grade(reply, expected, problem));
        }
        return box.has_value();
    }

    json::value grade(std::string_view reply, const char* expected, const char* problem) {
        return loop.get(pool.call(json::object{
            {"op", "grade"}, {"expected", expected}, {"problem", problem}, {"response", reply}}));
    }

    cas::WorkerPool pool{loop.io.get_executor(), options};
};

} // namespace

TEST_CASE_FIXTURE(Shortening, "a reply is cut down to its box only if its grade stays the same") {
    int shortened = 0;
    for (const std::string opening :
         {"", "If 1 < x and x > 0, Q = 2. ", "<think>", "<answer>3</answer> ", "[THINK]", "◁think▷",
          "The answer is 3.\nQ2: more? ", "The answer is 3.\nQuestion: ", "Answer: 3<|im_end|>",
          "Answer: 3</s>", "Answer: 3 [/INST]", "答案是 3。题目：", "(a) \\fbox{3} (b) ",
          "#### 3\n", "\\boxed{", "\\] a\n\\] a\n", "What percent? "}) {
        for (const std::string lead :
             {"", "It is ", "It is $", "So:\n\\[\n", "It is **", "It is -", "It is not ", "x is 2",
              "half of \\(", "It is \\$", "x = -\\:", "2\\:"}) {
            for (const std::string end :
                 {"", "$.", "\n\\]", "\\) million.", " is wrong", "^2", " or 5", " x", " *\n\\]"}) {
                const std::string reply =
                    std::string(opening).append(lead).append("\\boxed{4}").append(end);
                shortened += static_cast<int>(check(reply, "4", "How many?"));
                check(reply, "4\\%", "");
            }
        }
    }
    CHECK(shortened > 100);
    CHECK(check("Not (A). The answer is \\boxed{B}.", "B", "Which?\n(A) 1\n(B) 2"));
    CHECK(!check("The answer is 3, which is \\boxed{ }.", "3", "How many?"));
    CHECK(cas::final_box("So it is \\(\\boxed{\\frac{1}{2}}\\).", true) ==
          "\\boxed{\\frac{1}{2}}\\).");
}

TEST_CASE_FIXTURE(Shortening, "published replies keep their grades when they are cut down" *
                                  doctest::skip(outside_data().empty())) {
    int shortened = 0;
    const auto text = read_file(outside_data() / "problems/math-qwen-outputs.jsonl");
    for (const auto line : base::split(base::trim(text), '\n')) {
        const json::value row = base::parse_json(line).value();
        for (const auto& reply : row.at("response").as_array()) {
            shortened += static_cast<int>(check(reply.as_string().c_str(),
                                                row.at("answer").as_string().c_str(),
                                                row.at("question").as_string().c_str()));
        }
    }
    CHECK(shortened > 250);
}

} // namespace mathsolver::test
