#include "base/async/task_group.hpp"
#include "net/connection_pool.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {
namespace {

using PoolLease = net::ConnectionPool::Lease;

struct PoolScene : Loop {
    Task<> acquire_into(PoolLease& lease, bool may_reuse) {
        lease = co_await pool.acquire(origin, no_proxy, Seconds(60), may_reuse);
        lease.connection->park(); // Or the loop would wait for its timer.
    }

    Task<> give_back(PoolLease& lease) {
        pool.keep(origin, std::move(lease.connection));
        co_return;
    }

    /// One connection comes free while another is asked for.
    bool is_reused_late(bool may_reuse) {
        PoolLease first;
        PoolLease second;
        run(acquire_into(first, true));
        std::vector<Task<>> both;
        both.push_back(acquire_into(second, may_reuse));
        both.push_back(give_back(first));
        run(base::run_all(std::move(both)));
        REQUIRE(second.connection != nullptr);
        return second.is_reused;
    }

    Server server{[](const HttpRequest& /*request*/, Peer& peer) { peer.respond(200, ""); }};
    net::Origin origin = net::parse_url(server.url()).value_or(net::Url()).origin;
    std::optional<net::Url> no_proxy;
    net::ConnectionPool pool{io.get_executor(), authority_file()};
};

} // namespace

TEST_CASE_FIXTURE(PoolScene, "a connection that comes free before the handshake is used instead") {
    CHECK(is_reused_late(true));
}

TEST_CASE_FIXTURE(PoolScene,
                  "a request that must not be repeated gets a new connection regardless") {
    CHECK_FALSE(is_reused_late(false));
}

} // namespace mathsolver::test
