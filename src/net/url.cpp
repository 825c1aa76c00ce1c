#include "net/url.hpp"

#include "base/text.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/url/url.hpp>

namespace mathsolver::net {
namespace {

namespace urls = boost::urls;

std::uint16_t default_port(bool tls) {
    return tls ? 443 : 80;
}

std::string bracketed(const std::string& host) {
    return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

} // namespace

std::string Origin::authority() const {
    return bracketed(host) + ":" + std::to_string(port);
}

std::string Origin::host_header() const {
    return port == default_port(tls) ? bracketed(host) : authority();
}

std::string Origin::text() const {
    return (tls ? "https://" : "http://") + host_header();
}

std::optional<Url> parse_url(std::string_view text) {
    const auto parsed = urls::parse_uri(text);
    if (!parsed) {
        return std::nullopt;
    }
    // Boost 1.81 ends the host of `//10.0.0.1.example.org` where it stops looking like an address.
    if (parsed->has_authority() && !parsed->encoded_path().empty() && !parsed->is_path_absolute()) {
        if (parsed->host_type() != urls::host_type::ipv4) {
            return std::nullopt;
        }
        const auto host_at = static_cast<std::size_t>(parsed->encoded_host().data() - text.data());
        auto named = parse_url(std::string(text).insert(host_at, "x"));
        if (named) {
            named->origin.host.erase(0, 1);
        }
        return named;
    }
    const auto scheme = parsed->scheme_id();
    Url url;
    url.origin.tls = scheme == urls::scheme::https;
    url.origin.host = base::to_lower(std::string(parsed->encoded_host_address()));
    url.origin.port = parsed->port().empty() ? default_port(url.origin.tls) : parsed->port_number();
    url.target = std::string(parsed->encoded_target());
    if (!url.target.starts_with('/')) {
        url.target.insert(0, "/");
    }
    url.user_info = parsed->userinfo();
    if ((!url.origin.tls && scheme != urls::scheme::http) || url.origin.host.empty() ||
        url.origin.port == 0) {
        return std::nullopt;
    }
    return url;
}

std::optional<Url> follow(const Url& base, std::string_view location) {
    const std::string base_text = base.origin.text() + base.target;
    const auto from = urls::parse_uri(base_text);
    const auto reference = urls::parse_uri_reference(location);
    urls::url result;
    if (!from || !reference || !urls::resolve(*from, *reference, result)) {
        return std::nullopt;
    }
    return parse_url(result.buffer());
}

std::string encode_segment(std::string_view text) {
    std::string encoded = urls::encode(text, urls::unreserved_chars);
    if (encoded == "." || encoded == "..") {
        base::replace_all(encoded, ".", "%2E");
    }
    return encoded;
}

} // namespace mathsolver::net
