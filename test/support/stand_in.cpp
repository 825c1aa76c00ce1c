#include "support/stand_in.hpp"

#include "net/http_client.hpp"

#include <boost/json/parse.hpp>

#include <csignal>

namespace mathsolver::test {
namespace {

Launch stand_in_launch(const std::string& provider, const fs::path& folder) {
    Launch launch;
    launch.command = {MATHSOLVER_VENV "/bin/python", "-B", "-m", "providers", provider, folder};
    launch.folder = MATHSOLVER_SOURCE "/test/support";
    return launch;
}

Task<> post_order(net::Request request, std::string& reply) {
    const auto executor = co_await asio::this_coro::executor;
    const Options defaults;
    net::HttpClient client(executor, defaults);
    net::Response response = co_await client.send(request, Seconds(120));
    reply = co_await response.read_up_to(std::size_t{1} << 20, Seconds(120));
}

} // namespace

StandIn::StandIn(std::string provider)
    : name(std::move(provider)), program_(stand_in_launch(name, folder_.path())) {
    REQUIRE_MESSAGE(program_.wait_for(" is ready"), program_.err);
    url_ = program_.err.substr(0, program_.err.find(' '));
}

StandIn::~StandIn() {
    program_.signal(SIGTERM);
    program_.finish();
    CHECK(program_.err != Has("Traceback"));
}

void StandIn::use_in(Options& options) const {
    const std::map<std::string, std::string> prefixes{{"e2b", ""},
                                                      {"daytona", "/api"},
                                                      {"runloop", ""},
                                                      {"vercel", "/api"},
                                                      {"langsmith", "/api/v2/sandboxes"}};
    options.sandbox = name;
    options.sandbox_endpoint = url_ + prefixes.at(name);
    options.sandbox_network = name == "langsmith";
    options.sandbox_credentials = {
        {"E2B_API_KEY", provider_key},      {"E2B_SANDBOX_URL", url_},
        {"DAYTONA_API_KEY", provider_key},  {"RUNLOOP_API_KEY", provider_key},
        {"VERCEL_TOKEN", provider_key},     {"VERCEL_TEAM_ID", "team_dummy"},
        {"VERCEL_PROJECT_ID", "prj_dummy"}, {"LANGSMITH_API_KEY", provider_key}};
}

Launch StandIn::reachable_from(Launch launch) const {
    Options options;
    use_in(options);
    for (const auto& [variable, value] : options.sandbox_credentials) {
        launch.environment.push_back(std::string(variable).append("=").append(value));
    }
    launch.environment.push_back("MATHSOLVER_SANDBOX_ENDPOINT=" + options.sandbox_endpoint);
    if (options.sandbox_network) {
        launch.environment.emplace_back("MATHSOLVER_SANDBOX_NETWORK=1");
    }
    return launch;
}

json::value StandIn::control(const json::object& order) const {
    net::Request request;
    request.method = "POST";
    request.url = net::parse_url(url_ + "/_control").value();
    request.body = base::write_json(order);
    std::string reply;
    Loop().run(post_order(request, reply));
    return json::parse(reply);
}

void StandIn::fault(std::string_view operation, const json::value& action, int times) const {
    control({{"fault", json::object{{"on", operation}, {"do", action}, {"times", times}}}});
}

json::array StandIn::boxes() const {
    return control().at("boxes").as_array();
}

std::int64_t StandIn::made() const {
    return control().at("made").as_int64();
}

std::int64_t StandIn::requests(std::string_view operation) const {
    return base::integer_field(control().at("requests"), operation).value_or(0);
}

void check_provider(const StandIn& provider) {
    Options options;
    provider.use_in(options);
    check_conformance(options);
    check_solve_with_plot(options);
    CHECK(provider.boxes().empty());
    CHECK(provider.requests("upload") > 0);
    CHECK(provider.requests("download") > 0);
    CHECK(provider.requests("unknown") == 0);
    // So that the second can be believed.
    CHECK(provider.control({{"sought", provider_key}}).at("saw") == true);
    CHECK(provider.control({{"sought", dummy_key}}).at("saw") == false);
}

void on_every_provider(const std::function<void(const StandIn&)>& test) {
    for (const std::string provider : {"e2b", "daytona", "runloop", "vercel", "langsmith"}) {
        CAPTURE(provider);
        test(StandIn(provider));
    }
}

} // namespace mathsolver::test
