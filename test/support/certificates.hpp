#pragma once

#include <filesystem>
#include <string>

struct ssl_ctx_st;

namespace mathsolver::test {

enum class Certificate { none, valid, wrong_host, expired, unknown_authority };

/// The authority that signs all but the last kind. Made afresh by each run, so no key is stored.
const std::filesystem::path& authority_file();

/// A server context that presents such a certificate. The caller frees it.
ssl_ctx_st* server_context(Certificate kind);

} // namespace mathsolver::test
