#include "net/http_client.hpp"

#include "base/async/blocking.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace mathsolver::net {
namespace {

constexpr int max_redirects = 5;

bool is_redirect(int status) {
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

std::string serialize(const Request& request, const Url& url, const std::optional<Url>& proxy) {
    // Plain HTTP goes to a proxy in absolute form. HTTPS goes through a CONNECT tunnel.
    const bool for_proxy = proxy && !url.origin.tls;
    Headers headers{{"Host", url.origin.host_header()},
                    {"User-Agent", "mathsolver/" MATHSOLVER_VERSION},
                    {"Accept-Encoding", "identity"}};
    const auto add = [&](const Headers& more) {
        headers.insert(headers.end(), more.begin(), more.end());
    };
    add(request.headers);
    if (url.origin == request.url.origin) {
        add(request.private_headers);
    }
    if (for_proxy) {
        add(proxy_headers(*proxy));
    }
    if (request.method != "GET") {
        const auto more = request.file ? request.file->size + request.file->trailer.size() : 0;
        headers.emplace_back("Content-Length", std::to_string(request.body.size() + more));
    }
    const auto target = for_proxy ? url.origin.text() + url.target : url.target;
    return request_head(request.method, target, headers) + request.body;
}

Url redirect_target(const Request& request, const Url& from, const ResponseHead& head) {
    const auto to = follow(from, head.header("location"));
    if (to && (request.method == "GET" ? to->origin.tls || !from.origin.tls
                                       : to->origin == from.origin && head.status >= 307)) {
        return *to;
    }
    throw Error(ErrorKind::invalid_request,
                fmt::format("{} redirects to {}, where this request is not sent unasked. If you "
                            "trust that address, make it the base URL.",
                            from.origin.text(), to ? to->origin.text() : "an invalid address"));
}

Error cut_short_by(const Origin& origin) {
    return {ErrorKind::network, fmt::format("{} closed the connection before its reply was "
                                            "complete. Check your network and try again.",
                                            origin.host_header())};
}

} // namespace

Response::Response(ConnectionPool& pool, Origin origin, std::unique_ptr<Connection> connection)
    : pool_(&pool), origin_(std::move(origin)), connection_(std::move(connection)) {}

void Response::accept(std::string_view bytes) {
    if (!bytes.empty()) {
        started_ = true;
        const bool had_head = parser_->has_head();
        const std::size_t had = body_.size();
        parser_->feed(bytes, body_);
        if (trace_ && parser_->has_head()) {
            if (!had_head) {
                trace_->response(head());
            }
            trace_->response_body(std::string_view(body_).substr(had), parser_->done());
        }
        if (parser_->reusable()) {
            pool_->keep(origin_, std::move(connection_));
        }
    } else if (!parser_->finish()) {
        throw cut_short_by(origin_);
    } else if (trace_) {
        trace_->response_body("", true);
    }
}

Task<> Response::write_file(const FileBody& file, Seconds timeout) {
    constexpr std::uint64_t largest_piece = std::uint64_t{256} << 10U;
    std::string piece;
    for (std::uint64_t sent = 0; sent < file.size; sent += piece.size()) {
        const std::function<void()> read = [&] {
            piece = base::read_part(file.path, "the file", sent,
                                    std::min(largest_piece, file.size - sent));
        };
        co_await base::run_blocking(read);
        if (piece.empty()) {
            throw Error(
                ErrorKind::invalid_input,
                fmt::format("{} shrank while it was being sent. Try again.", file.path.string()));
        }
        co_await connection_->write(piece, timeout);
    }
    co_await connection_->write(file.trailer, timeout);
}

Task<> Response::exchange(std::string_view request, const std::optional<FileBody>& file,
                          Seconds timeout) {
    std::exception_ptr write_failure;
    try {
        co_await connection_->write(request, timeout);
        if (file) {
            co_await write_file(*file, timeout);
        }
    } catch (const Error& error) {
        // A server may respond early (413, say) and close before it has read the whole body.
        if (error.kind() != ErrorKind::network) {
            throw;
        }
        write_failure = std::current_exception();
    }
    while (!parser_->has_head()) {
        const auto bytes = co_await connection_->read_some(timeout);
        if (bytes.empty() && write_failure) {
            std::rethrow_exception(write_failure);
        }
        accept(bytes);
    }
    // We ask for no compression, but some gateways compress regardless.
    if (base::is_one_of(base::to_lower(head().header("content-encoding")),
                        {"gzip", "x-gzip", "deflate"})) {
        inflater_ = std::make_unique<Inflater>();
    }
}

Task<std::string_view> Response::read_some(Seconds timeout) {
    return inflater_ ? read_inflated(timeout) : read_encoded(timeout);
}

Task<std::string_view> Response::read_inflated(Seconds timeout) {
    std::string_view piece = inflater_->take();
    while (piece.empty()) {
        const std::string_view bytes = co_await read_encoded(timeout);
        if (bytes.empty() && inflater_->is_unfinished()) {
            throw cut_short_by(origin_);
        }
        if (bytes.empty()) {
            break;
        }
        inflater_->feed(bytes);
        piece = inflater_->take();
    }
    co_return piece;
}

Task<std::string_view> Response::read_encoded(Seconds timeout) {
    if (!std::exchange(body_is_new_, false)) {
        body_.clear();
    }
    while (body_.empty() && !parser_->done()) {
        accept(co_await connection_->read_some(timeout));
    }
    co_return body_;
}

Task<std::string> Response::read_up_to(std::size_t limit, Seconds timeout) {
    std::string body;
    while (body.size() < limit) {
        const auto piece = co_await read_some(timeout);
        if (piece.empty()) {
            break;
        }
        body += piece.substr(0, limit - body.size());
    }
    co_return body;
}

Task<> Response::discard_rest() {
    const Seconds drain_timeout(0.05);
    try {
        for (int reads = 0; reads < 4 && !parser_->done(); ++reads) {
            accept(co_await connection_->read_some(drain_timeout));
        }
    } catch (const Error&) {
        connection_.reset(); // Only keep-alive reuse is lost.
    }
}

HttpClient::HttpClient(const asio::any_io_executor& executor, const std::filesystem::path& ca_file,
                       ProxyRules proxies)
    : pool_(executor, ca_file), proxies_(std::move(proxies)) {}

HttpClient::HttpClient(const asio::any_io_executor& executor, const Options& options)
    : HttpClient(executor, options.ca_file,
                 {options.https_proxy, options.http_proxy, options.no_proxy}) {
    if (options.trace) {
        tracer_.emplace(options);
    }
}

Task<Response> HttpClient::send(const Request& request, Seconds timeout) {
    Url url = request.url;
    for (int redirects = 0; redirects <= max_redirects; ++redirects) {
        Response response = co_await send_to(url, request, timeout);
        if (!request.follows_redirects || !is_redirect(response.head().status)) {
            co_return response;
        }
        url = redirect_target(request, url, response.head());
        co_await response.discard_rest();
    }
    throw Error(ErrorKind::invalid_request,
                fmt::format("{} redirects in a circle. Check the base URL.", url.origin.text()));
}

Response HttpClient::begin(const Url& url, const Request& request,
                           std::unique_ptr<Connection> connection) {
    if (request.on_connected) {
        request.on_connected();
    }
    Response response(pool_, url.origin, std::move(connection));
    if (tracer_) {
        response.trace_ = std::make_unique<Tracer::Exchange>(*tracer_);
        response.trace_->request(
            request.method, url.origin.text() + url.target, request.headers,
            url.origin == request.url.origin ? request.private_headers : Headers(), request.body);
    }
    return response;
}

Task<Response> HttpClient::send_to(const Url& url, const Request& request, Seconds timeout) {
    const auto proxy = proxy_for(proxies_, url.origin);
    const std::string bytes = serialize(request, url, proxy);

    for (bool may_reuse = request.may_repeat;; may_reuse = false) {
        auto lease = co_await pool_.acquire(url.origin, proxy, timeout, may_reuse);
        Response response = begin(url, request, std::move(lease.connection));
        try {
            co_await response.exchange(bytes, request.file, timeout);
            co_return response;
        } catch (const Error& error) {
            // A stale keep-alive connection is routine, and does not count as a retry.
            if (!lease.is_reused || error.kind() != ErrorKind::network || response.started_) {
                throw;
            }
        }
    }
}

} // namespace mathsolver::net
