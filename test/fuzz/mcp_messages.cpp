#include "base/text.hpp"
#include "fuzz/targets.hpp"
#include "mcp/catalogue.hpp"
#include "mcp/results.hpp"

namespace mathsolver::fuzz {
namespace {

/// A server whose calls end a line after they began, so that they can be cancelled.
class McpExchange {
public:
    void take(const std::vector<mcp::Frame>& frames) {
        for (const mcp::Frame& frame : frames) {
            const auto earlier = std::exchange(open_, {});
            const std::size_t before = output_.size();
            const auto actions = session_.receive(frame);
            for (const mcp::Action& action : actions) {
                if (const auto* line = std::get_if<mcp::Send>(&action)) {
                    send(*line);
                } else if (const auto* call = std::get_if<mcp::StartCall>(&action)) {
                    open_.push_back(*call);
                }
            }
            const auto message = base::parse_json(frame.text);
            require(message || output_.size() > before, "what cannot be read gets an error");
            if (message) {
                mcp::IdFinder finder;
                finder.feed(frame.text);
                // With an escape, a later "id" may be spelt another way.
                require(finder.id().is_null() || finder.id() == base::field(*message, "id") ||
                            frame.text.find("\\u") != std::string::npos || frame.text.size() > 1000,
                        "the id that is found is the one that a parser reads", frame.text);
            }
            end(earlier);
        }
    }

    std::string finish() {
        end(open_);
        require(!session_.is_full(), "ended calls free their places");
        return output_;
    }

private:
    static const mcp::Catalogue& catalogue() {
        static const mcp::Catalogue ours = mcp::make_catalogue(Options());
        return ours;
    }

    void end(const std::vector<mcp::StartCall>& calls) {
        for (const mcp::StartCall& call : calls) {
            send(session_.progress(call.number, "testing"));
            mcp::CallResult result;
            try {
                result.structured = mcp::accepted_arguments(catalogue(), call);
            } catch (const Error& error) {
                result = mcp::error_result(error);
            }
            send(session_.finish(call.number, result));
        }
    }

    void send(const std::optional<mcp::Send>& message) {
        if (!message) {
            return;
        }
        const std::string& line = message->line;
        require(line.find('\n') == line.size() - 1, "a message is one line", line);
        const auto parsed = base::parse_json(line).value_or(nullptr);
        for (const auto& one : parsed.is_array() ? parsed.get_array() : json::array(1, parsed)) {
            const int kinds = static_cast<int>(base::field(one, "result").is_object()) +
                              static_cast<int>(base::field(one, "error").is_object()) +
                              static_cast<int>(base::field(one, "method").is_string());
            require(base::string_field(one, "jsonrpc") == "2.0" && kinds == 1,
                    "all output is JSON-RPC", line);
        }
        output_ += line;
    }

    mcp::Session session_{catalogue()};
    std::vector<mcp::StartCall> open_;
    std::string output_;
};

} // namespace

void check_mcp(std::string_view bytes) {
    const std::string output = at_any_split(bytes, [](const Pieces& pieces) {
        mcp::LineFramer framer(400);
        McpExchange exchange;
        for (const auto piece : pieces) {
            exchange.take(framer.feed(piece));
        }
        exchange.take(framer.finish());
        exchange.take(framer.feed(R"({"jsonrpc":"2.0","id":"last","method":"ping"})"
                                  "\n"));
        return exchange.finish();
    });
    require(output.find(R"({"jsonrpc":"2.0","id":"last",)") != std::string::npos,
            "the server goes on", output);
}

} // namespace mathsolver::fuzz
