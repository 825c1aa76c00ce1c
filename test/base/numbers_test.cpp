#include "base/text.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>
#include <random>

namespace mathsolver::test {

TEST_CASE("a decimal number is read whole, or not at all") {
    const std::vector<std::pair<std::string, double>> numbers{{"0.1", 0.1},
                                                              {"-2.5e3", -2500},
                                                              {".5", 0.5},
                                                              {"7.", 7},
                                                              {"1E+2", 100},
                                                              {"0e999", 0},
                                                              {"4.9e-324", 4.9e-324},
                                                              {"-Infinity", -HUGE_VAL}};
    for (const auto& one : numbers) {
        double number = 1;
        CHECK_MESSAGE((base::read_number(one.first, number) && number == one.second), one.first);
    }
    for (const std::string text :
         {"", "-", ".", "e5", "+1", " 1", "1 ", "1e", "1,5", "0x10", "1e999", "1e-999", "--1"}) {
        double number = 0;
        CHECK_MESSAGE(!base::read_number(text, number), text);
    }
}

#ifdef __cpp_lib_to_chars
TEST_CASE("a leading number is read as std::from_chars reads it") {
    const std::vector<std::string> pieces{"0", "1", "9", "25",  "308", "324", ".",   "-",    "+",
                                          "e", "E", "x", "inf", " ",   "p",   "NAN", "inity"};
    std::minstd_rand random(1);
    for (int round = 0; round < 20'000; ++round) {
        std::string text;
        for (auto count = random() % 7; count > 0; --count) {
            text += pieces[random() % pieces.size()];
        }
        double ours = 3;
        double theirs = 3;
        const auto result = base::read_leading_number(text, ours);
        const bool is_same =
            result == std::from_chars(text.data(), text.data() + text.size(), theirs) &&
            (ours == theirs || (std::isnan(ours) && std::isnan(theirs)));
        REQUIRE_MESSAGE(is_same, text);
    }
}
#endif

} // namespace mathsolver::test
