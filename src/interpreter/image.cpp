#include "interpreter/image.hpp"

#ifdef MATHSOLVER_INTERPRETER_IMAGE

asm(".pushsection .rodata\n"
    "mathsolver_image_begin: .incbin \"" MATHSOLVER_INTERPRETER_IMAGE "\"\n"
    "mathsolver_image_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char mathsolver_image_begin[];
extern "C" [[gnu::visibility("hidden")]] const char mathsolver_image_end[];

std::string_view mathsolver::interpreter::child_image() {
    return {&mathsolver_image_begin[0], &mathsolver_image_end[0]};
}

#else

std::string_view mathsolver::interpreter::child_image() {
    return {};
}

#endif
