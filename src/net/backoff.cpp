#include "net/backoff.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace mathsolver::net {

Seconds backoff(Seconds first, int retry) {
    thread_local std::mt19937_64 engine(std::hash<std::string>()(base::random_id()));
    const double jitter = std::uniform_real_distribution(0.75, 1.0)(engine);
    return std::min(first * std::exp2(retry), Seconds(8)) * jitter;
}

} // namespace mathsolver::net
