#include "anthropic/files.hpp"

#include "anthropic/side_call.hpp"
#include "base/task_group.hpp"

#include <fmt/core.h>

namespace mathsolver::anthropic {
namespace {

class Download {
public:
    Download(Client& client, const Options& options, std::string_view id, base::FileWriter& writer,
             std::string& name)
        : client_(client), options_(options), route_("/v1/files/" + net::encode_segment(id)),
          writer_(writer), name_(name) {}

    Task<> run() {
        base::TaskGroup group(co_await asio::this_coro::executor);
        co_await group.run(fetch_both(group));
        if (content_failure_) {
            std::rethrow_exception(content_failure_);
        }
        // Where HTTP does not give the length, only the metadata can show a short download. But
        // its size may be counted otherwise, so the same length twice is believed.
        std::optional<std::uint64_t> previous;
        for (int tries = 0; writer_.size() < expected_size_ && writer_.size() != previous;
             ++tries) {
            if (tries >= std::max(options_.retries, 1)) {
                throw Error(ErrorKind::network,
                            fmt::format("Only {} of its {} bytes arrived. Ask the question again.",
                                        writer_.size(), expected_size_));
            }
            previous = writer_.size();
            co_await fetch_content();
        }
    }

private:
    Task<> fetch_both(base::TaskGroup& group) {
        group.spawn(fetch_metadata());
        try {
            co_await fetch_content();
        } catch (const Error&) {
            content_failure_ = std::current_exception(); // The name is still worth waiting for.
        }
    }

    Task<> fetch_metadata() {
        json::value metadata;
        try {
            metadata = co_await json_call(client_, options_, client_.request(route_));
        } catch (const Error&) {
            co_return; // A plot with no name is better than no plot.
        }
        if (const auto name = base::string_field(metadata, "filename"); !name.empty()) {
            name_ = name;
        }
        const auto size = base::integer_field(metadata, "size_bytes").value_or(0);
        expected_size_ = static_cast<std::uint64_t>(std::max<std::int64_t>(size, 0));
    }

    Task<> fetch_content() {
        net::Request request = client_.request(route_ + "/content");
        request.headers.emplace_back("Accept", "application/binary");
        return download_call(client_, options_, std::move(request), writer_, 1);
    }

    Client& client_;
    const Options& options_;
    std::string route_;
    base::FileWriter& writer_;
    std::string& name_;
    std::uint64_t expected_size_ = 0;
    std::exception_ptr content_failure_;
};

} // namespace

Task<> download_file(Client& client, const Options& options, std::string id,
                     base::FileWriter& writer, std::string& name) {
    Download download(client, options, id, writer, name);
    co_await download.run();
}

} // namespace mathsolver::anthropic
