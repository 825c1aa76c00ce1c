#pragma once

#include <string_view>

namespace mathsolver::latex {

/// False if it could link, fetch, restyle the page, change later formulas or expand without end.
bool may_be_typeset(std::string_view latex);

} // namespace mathsolver::latex
