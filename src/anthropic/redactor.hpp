#pragma once

#include "base/redactor.hpp"

namespace mathsolver::anthropic {
using base::Redactor;
} // namespace mathsolver::anthropic
