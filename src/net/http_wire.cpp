#include "net/http_wire.hpp"

#include "base/text.hpp"

#include <mathsolver/error.hpp>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/fields.hpp>

#include <algorithm>
#include <limits>

namespace mathsolver::net {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

constexpr std::uint32_t max_head_size = 64U << 10;
constexpr std::string_view shortest_last_chunk = "0\r\n\r\n";

class Parser final : public http::basic_parser<false> {
public:
    Parser() {
        header_limit(max_head_size);
        // Beast's default body limit would end a long stream. Callers set limits of their own.
        body_limit(std::numeric_limits<std::uint64_t>::max());
        eager(true);
    }

    ResponseHead head;
    std::string* body = nullptr;

private:
    using Text = beast::string_view;
    using Code = beast::error_code;

    void on_response_impl(int status, Text, int, Code&) override { head.status = status; }
    void on_field_impl(http::field, Text name, Text value, Code&) override {
        head.headers.emplace_back(base::to_lower(name), value);
    }
    std::size_t on_body_impl(Text bytes, Code&) override {
        body->append(bytes.data(), bytes.size());
        return bytes.size();
    }
    std::size_t on_chunk_body_impl(std::uint64_t, Text bytes, Code& code) override {
        return on_body_impl(bytes, code);
    }
    // Only newer versions of Beast have this to override.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif
    [[maybe_unused]] void on_trailer_field_impl(http::field, Text, Text, Code&) {}
#ifdef __clang__
#pragma clang diagnostic pop
#endif
    void on_request_impl(http::verb, Text, Text, int, Code&) override {}
    void on_header_impl(Code&) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>&, Code&) override {}
    void on_chunk_header_impl(std::uint64_t, Text, Code&) override {}
    void on_finish_impl(Code&) override {}
};

[[noreturn]] void not_http(const std::string& reason) {
    throw Error(ErrorKind::protocol, "The server's reply is not valid HTTP (" + reason +
                                         "). Check the base URL, and its http:// or https://.");
}

} // namespace

bool is_valid_header(std::string_view name, std::string_view value) {
    constexpr std::string_view punctuation = "!#$%&'*+-.^_`|~";
    const auto in_name = [&](char c) {
        return base::is_letter(c) || base::is_digit(c) ||
               punctuation.find(c) != std::string_view::npos;
    };
    const auto in_value = [](char c) { return c == '\t' || (c >= ' ' && c <= '~'); };
    return !name.empty() && name.size() + value.size() < max_head_size / 2 &&
           std::ranges::all_of(name, in_name) && std::ranges::all_of(value, in_value);
}

std::string request_head(std::string_view method, std::string_view target, const Headers& headers) {
    http::fields fields;
    for (const auto& [name, value] : headers) {
        if (!is_valid_header(name, value)) {
            throw Error(ErrorKind::invalid_input,
                        "A header or credential holds a line break or a character that HTTP "
                        "cannot carry. Set it again, in plain ASCII.");
        }
        fields.set(name, value);
    }
    std::string head;
    head.reserve(512);
    head.append(method).append(" ").append(target).append(" HTTP/1.1\r\n");
    for (const auto& field : fields) {
        head.append(field.name_string()).append(": ").append(field.value()).append("\r\n");
    }
    return std::move(head.append("\r\n"));
}

std::string_view ResponseHead::header(std::string_view name) const {
    const auto found = std::ranges::find(headers, name, &Headers::value_type::first);
    return found == headers.end() ? std::string_view() : std::string_view(found->second);
}

struct ResponseParser::State {
    std::unique_ptr<Parser> parser = std::make_unique<Parser>();
    std::string unparsed;
};

ResponseParser::ResponseParser() : state_(std::make_unique<State>()) {}
ResponseParser::~ResponseParser() = default;

void ResponseParser::feed(std::string_view bytes, std::string& body) {
    auto& [parser, unparsed] = *state_;
    if (!unparsed.empty()) {
        bytes = unparsed.append(bytes);
        // Beast asserts that a last chunk which it parses again is complete, and none is shorter.
        if (parser->is_header_done() && bytes.size() < shortest_last_chunk.size()) {
            return;
        }
    }
    body.reserve(body.size() + bytes.size()); // Avoids repeated reallocation.
    while (!bytes.empty() && !parser->is_done()) {
        beast::error_code code;
        parser->body = &body;
        bytes.remove_prefix(parser->put(boost::asio::buffer(bytes), code));
        if (code == http::error::need_more) {
            break;
        }
        if (code) {
            not_http(code.message());
        }
        if (parser->is_done() && parser->head.status < 200) {
            parser = std::make_unique<Parser>();
        }
    }
    if (!parser->is_done() && bytes.size() > max_head_size) {
        not_http("a line has no end");
    }
    unparsed = std::string(bytes);
}

bool ResponseParser::finish() {
    if (has_head() && !done()) {
        beast::error_code cut_short;
        state_->parser->put_eof(cut_short);
    }
    return done();
}

bool ResponseParser::has_head() const {
    return state_->parser->is_header_done();
}

const ResponseHead& ResponseParser::head() const {
    return state_->parser->head;
}

bool ResponseParser::done() const {
    return state_->parser->is_done();
}

bool ResponseParser::reusable() const {
    return done() && state_->parser->keep_alive() && state_->unparsed.empty();
}

} // namespace mathsolver::net
