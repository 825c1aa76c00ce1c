#pragma once

#include "report/sections.hpp"
#include "report/words.hpp"

#include <mathsolver/solution.hpp>

namespace mathsolver::report {

/// What a report says of a check. The students' version gives every verdict, but not why a test
/// could not be made: that is about keys, flags and packages.
class CheckSections {
public:
    CheckSections(const Solution& solution, const SectionOptions& options, const Words& words);

    /// For the top of the report: a refutation, both answers of a dispute, and a false line.
    [[nodiscard]] std::string warnings() const;

    /// The verdict, the count of tested lines, and the second opinion's restatement.
    [[nodiscard]] std::string summary() const;

    /// For the place of the line in the solution.
    [[nodiscard]] std::string mark(const FalseLine& line) const;

private:
    [[nodiscard]] std::string verdict() const;
    [[nodiscard]] std::string reason(Verdict verdict, std::string_view detail) const;
    [[nodiscard]] std::string restatement(const SecondOpinion& second) const;
    [[nodiscard]] std::string paragraph(std::string_view kind, std::string_view title,
                                        std::string_view content) const;

    const Solution& solution_;
    const Check& check_;
    const Markup& markup_;
    const Words& words_;
    bool for_students_;
    std::string detail_;
};

} // namespace mathsolver::report
