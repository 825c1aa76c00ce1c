#include "anthropic/files.hpp"

#include "anthropic/retry_policy.hpp"
#include "base/task_group.hpp"

#include <fmt/core.h>

namespace mathsolver::anthropic {
namespace {

constexpr std::uint64_t max_file_size = std::uint64_t{1} << 30;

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
            co_await retrying(&Download::fetch_content);
        }
    }

private:
    using Step = Task<> (Download::*)(Seconds timeout);

    Task<> fetch_both(base::TaskGroup& group) {
        group.spawn(fetch_metadata_if_possible());
        try {
            co_await retrying(&Download::fetch_content);
        } catch (const Error&) {
            content_failure_ = std::current_exception(); // The name is still worth waiting for.
        }
    }

    Task<> fetch_metadata_if_possible() {
        try {
            co_await retrying(&Download::fetch_metadata);
        } catch (const Error&) {
            expected_size_ = 0; // A plot with no name is better than no plot.
        }
    }

    Task<> retrying(Step step) {
        RetryPolicy policy(options_);
        // A file that was made a moment ago may not be visible yet.
        int not_found_retries = 2;
        for (;;) {
            std::optional<Seconds> delay;
            try {
                co_await (this->*step)(policy.patience().silence);
                co_return;
            } catch (const Error& error) {
                const bool wait_for_it =
                    error.kind() == ErrorKind::not_found && not_found_retries-- > 0;
                delay = wait_for_it ? Seconds(1) : policy.after_failure(error);
                if (!delay) {
                    throw;
                }
            }
            co_await base::sleep_for(*delay);
        }
    }

    Task<> fetch_metadata(Seconds timeout) {
        const net::Request request = client_.request(route_);
        const ErrorContext context;
        net::Response response = co_await client_.send(request, timeout, context);
        const std::string body = co_await response.read_up_to(std::size_t{64} << 10, timeout);
        const auto metadata = base::parse_json(client_.redactor().redact(body)).value_or(nullptr);
        if (const auto name = base::string_field(metadata, "filename"); !name.empty()) {
            name_ = name;
        }
        const auto size = base::integer_field(metadata, "size_bytes").value_or(0);
        expected_size_ = static_cast<std::uint64_t>(std::max<std::int64_t>(size, 0));
    }

    Task<> fetch_content(Seconds timeout) {
        net::Request request = client_.request(route_ + "/content");
        request.headers.emplace_back("Accept", "application/binary");
        const ErrorContext context;
        net::Response response = co_await client_.send(request, timeout, context);
        writer_.restart();
        for (;;) {
            const auto piece = co_await response.read_some(timeout);
            if (piece.empty()) {
                co_return;
            }
            if (writer_.size() + piece.size() > max_file_size) {
                throw Error(ErrorKind::protocol, "It is larger than 1 GiB. Ask for a smaller one.");
            }
            co_await writer_.append(piece);
        }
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
