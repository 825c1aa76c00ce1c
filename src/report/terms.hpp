#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mathsolver::report {

using Terms = std::vector<std::string>;

/// A question, typeset or not, as its words and symbols, with one spelling for each. Two that may
/// differ in meaning never give the same terms.
Terms terms_of(std::string_view text);

bool may_be_variable(const std::string& term);

} // namespace mathsolver::report
