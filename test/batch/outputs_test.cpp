#include "batch/outputs.hpp"
#include "batch/tally.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace mathsolver::test {

TEST_CASE("a spreadsheet neither runs nor converts a cell") {
    for (const std::string risky : {"=1+1", "+1", "-2", "@SUM(A1)", "1/2", "007", "1e5", "2.50",
                                    "(3)", "TRUE", "12345678901234567890", "＝1"}) {
        CHECK(batch::csv_text("\t " + risky) == "\"'" + risky + "\"");
    }
    CHECK(batch::csv_text("42") == "\"42\"");
    CHECK(batch::csv_text("say \"x\",\r\ny") == "\"say \"\"x\"\",\ny\"");
}

TEST_CASE("the standard error is over problems") {
    batch::Tally tally({}, 1);
    std::vector<BatchResult> one(1);
    for (int i = 0; i < 100; ++i) {
        one[0].correct = i < 80;
        tally.add({}, one, one.data());
    }
    one[0].correct.reset();
    tally.add({}, one, one.data());
    tally.add({}, {}, nullptr);
    const BatchSummary summary = tally.summary();
    CHECK(summary.score.accuracy == 0.8);
    CHECK(summary.score.standard_error.value_or(0) == doctest::Approx(0.04));
    CHECK((summary.total == 102 && summary.missing == 1 && summary.score.scored == 100));
}

} // namespace mathsolver::test
