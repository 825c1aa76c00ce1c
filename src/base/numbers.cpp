// The floating-point readers of text.hpp.

#include "base/text.hpp"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <new>

namespace mathsolver::base {
namespace {

/// What strtod may see. It would also take a space, a plus sign and hexadecimal digits.
std::string_view decimal_prefix(std::string_view text) {
    std::size_t end = 0;
    const auto skip_one_of = [&](std::string_view characters) {
        const bool is_there = end < text.size() && characters.find(text[end]) != text.npos;
        end += is_there ? 1 : 0;
        return is_there;
    };
    const auto skip_digits = [&] {
        end = std::min(text.find_first_not_of("0123456789", end), text.size());
    };
    skip_one_of("-");
    if (skip_one_of("iInN")) {
        return text.substr(0, std::string_view("-infinity").size());
    }
    skip_digits();
    skip_one_of(".");
    skip_digits();
    if (skip_one_of("eE")) {
        skip_one_of("+-");
        skip_digits();
    }
    return text.substr(0, end);
}

} // namespace

std::from_chars_result read_leading_number(std::string_view text, double& number) {
    // The embedding program's locale may have a decimal comma.
    static const auto plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    if (plain == nullptr) {
        throw std::bad_alloc();
    }
    const std::string prefix(decimal_prefix(text));
    char* end = nullptr;
    const auto usual = ::uselocale(plain);
    errno = 0;
    const double value = std::strtod(prefix.c_str(), &end);
    const bool is_out_of_range = errno == ERANGE && (value == 0 || std::isinf(value));
    ::uselocale(usual);

    const char* rest = text.data() + (end - prefix.c_str());
    if (rest == text.data() || is_out_of_range) {
        return {rest,
                is_out_of_range ? std::errc::result_out_of_range : std::errc::invalid_argument};
    }
    number = value;
    return {rest, std::errc()};
}

bool read_number(std::string_view text, double& number) {
    const auto result = read_leading_number(text, number);
    return result.ec == std::errc() && result.ptr == text.data() + text.size();
}

} // namespace mathsolver::base
