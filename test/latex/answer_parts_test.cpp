#include "latex/answer_parts.hpp"

#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

std::string divided_answer(std::string_view answer) {
    std::string text;
    for (const auto& [label, part] : latex::answer_parts(answer)) {
        text.append("<").append(label).append("|").append(part).append(">");
    }
    return text;
}

} // namespace

TEST_CASE("an answer is divided at its labels and between its statements") {
    CHECK(divided_answer("(a) 9; (b) -2, 3") == "<(a)|9><(b)|-2, 3>");
    CHECK(divided_answer("(a.i) (0; 1); (a.ii) 2; (10) 3") == "<(a.i)|(0; 1)><(a.ii)|2><(10)|3>");
    CHECK(divided_answer(R"(\text{(a) } 1, \quad \text{(b)}\ 2)") == "<(a)|1><(b)|2>");
    CHECK(divided_answer(R"((b) \text{sum: } 3; \quad \text{product: } 2)") ==
          R"(<(b)|\text{sum: } 3><|\text{product: } 2>)");
    CHECK(divided_answer("x = 1; y = 2") == "<|x = 1><|y = 2>");
}

TEST_CASE("what is one value stays whole") {
    for (const std::string answer :
         {"", ";", "(a)", "(ab) c", "1; 2", "(1, 2); (3, 4)", "f(a), (b) c", R"(x\; y = 1)",
          R"(\{x; x = 1\})", R"(\text{a; (b) c})", R"(\left. a; b = 1 \right|)",
          R"(\begin{cases} a; b = 1 \end{cases})", "]0; x = 1[", "\\"}) {
        CHECK(divided_answer(answer) == "<|" + answer + ">");
    }
}

} // namespace mathsolver::test
