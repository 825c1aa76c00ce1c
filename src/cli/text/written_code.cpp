#include "cli/text/written_code.hpp"

#include "base/text.hpp"

namespace mathsolver::cli {
namespace {

std::string without_quoting(std::string_view code) {
    std::string rest(code);
    std::erase_if(rest, [](char c) { return base::is_space(c) || base::is_one_of(c, "\\'\""); });
    return rest;
}

} // namespace

void WrittenCode::add(std::string_view text) {
    squeezed_ += without_quoting(text);
}

bool WrittenCode::holds(std::string_view code) const {
    std::size_t from = 0;
    for (const auto line : base::split(code, '\n')) {
        const std::string wanted = without_quoting(line);
        from = squeezed_.find(wanted, from);
        if (from == std::string::npos) {
            return false;
        }
        from += wanted.size();
    }
    return pieces_ > 0;
}

} // namespace mathsolver::cli
