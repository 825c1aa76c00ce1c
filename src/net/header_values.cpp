#include "net/header_values.hpp"

#include "base/text.hpp"

#include <cmath>
#include <ctime>
#include <string>

namespace mathsolver::net {
namespace {

/// Z, or a sign and then hh, hhmm or hh:mm. What strptime's %z takes differs between systems.
std::optional<Seconds> read_offset(std::string_view zone) {
    if (zone.starts_with('Z')) {
        return Seconds(0);
    }
    unsigned hours = 0;
    unsigned minutes = 0;
    if (zone.size() < 3 || !base::read_number(zone.substr(1, 2), hours) ||
        (zone.size() > 3 && !base::read_number(zone.substr(zone[3] == ':' ? 4 : 3, 2), minutes))) {
        return std::nullopt;
    }
    return Seconds(((hours * 60.0) + minutes) * (zone[0] == '-' ? -60 : 60));
}

} // namespace

std::optional<double> read_number(std::string_view text) {
    double number = 0;
    if (!base::read_number(text, number) || !std::isfinite(number)) {
        return std::nullopt;
    }
    return number;
}

std::optional<Seconds> read_time(std::string_view text) {
    const std::string terminated(text);
    std::tm time{};
    if (::strptime(terminated.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &time) != nullptr) {
        return Seconds(::timegm(&time));
    }
    const char* rest = ::strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
    if (rest == nullptr) {
        return std::nullopt;
    }
    const auto fraction =
        std::string_view(rest).substr(0, std::string_view(rest).find_first_of("Z+-"));
    const auto offset = read_offset(rest + fraction.size());
    if (!offset) {
        return std::nullopt;
    }
    return Seconds(::timegm(&time)) - *offset + Seconds(read_number(fraction).value_or(0));
}

} // namespace mathsolver::net
