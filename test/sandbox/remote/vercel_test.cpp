#include "base/text.hpp"
#include "support/stand_in.hpp"

namespace mathsolver::test {

TEST_CASE("Vercel conforms, and solves with a plot") {
    check_provider(StandIn("vercel"));
}

TEST_CASE("Vercel needs a team and a project, which an OIDC token holds") {
    const StandIn provider("vercel");
    Driver driver(provider);
    driver.options.sandbox_credentials = {{"VERCEL_TOKEN", provider_key}};
    CHECK(driver.error() == Has("Set VERCEL_TEAM_ID and VERCEL_PROJECT_ID"));

    std::string claims = base::to_base64(R"({"owner_id":"team_dummy","project_id":"prj_dummy"})");
    std::erase(claims, '=');
    driver.options.sandbox_credentials = {{"VERCEL_OIDC_TOKEN", "head." + claims + ".signature"}};
    CHECK(driver.run("echo ran") == "ran\n");
    CHECK(driver.trace != Has(claims));
}

} // namespace mathsolver::test
