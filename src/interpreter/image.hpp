#pragma once

#include <string_view>

namespace mathsolver::interpreter {

/// The executable that is built from child/. Empty if the library was built without it.
std::string_view child_image();

} // namespace mathsolver::interpreter
