#pragma once

#include "anthropic/client.hpp"
#include "base/file_writer.hpp"

namespace mathsolver::anthropic {

/// Fetches a generated file's metadata and content at the same time, retrying each. The content
/// goes to `writer`. `name` is set if the metadata arrives, even if the content then fails.
Task<> download_file(Client& client, const Options& options, std::string id,
                     base::FileWriter& writer, std::string& name);

} // namespace mathsolver::anthropic
