#pragma once

#include "net/url.hpp"

#include <optional>
#include <string>

namespace mathsolver::net {

/// The values of HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
struct ProxyRules {
    std::string https;
    std::string http;
    std::string exceptions;
};

/// Whether it is this machine, by its name or address alone.
bool is_loopback(const Origin& origin);

/// The proxy to go through, if any. Throws Error if its address is not usable.
std::optional<Url> proxy_for(const ProxyRules& rules, const Origin& origin);

} // namespace mathsolver::net
