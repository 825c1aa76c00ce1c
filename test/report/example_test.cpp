#include "base/text.hpp"
#include "support/sandboxes.hpp"

namespace mathsolver::test {
namespace {

constexpr auto example_folder = MATHSOLVER_SOURCE "/docs/examples/data-analysis";

// scripts/setup/browser.sh puts the example's package here, so that the test needs no network.
constexpr auto wheels = MATHSOLVER_VENV "/wheels";

constexpr auto analysis = R"(
import os, pandas
rows = pandas.read_csv(os.path.join(os.environ["INPUT_DIR"], "deliveries.csv")).dropna()
sums = rows.groupby("depot")[["minutes", "distance_km"]].sum()
pace = (sums.minutes / sums.distance_km).round(2).rename("minutes_per_km")
pace.to_csv(os.path.join(os.environ["OUTPUT_DIR"], "summary.csv"))
print(pace.to_markdown())
)";

/// The arguments of the command in the example's README, with its files' whole paths.
std::vector<std::string> documented_arguments() {
    const auto readme = read_file(fs::path(example_folder) / "README.md");
    const auto pieces = base::split(readme, '"');
    std::vector<std::string> arguments{std::string(pieces.at(1))};
    for (auto word : base::split(pieces.at(2).substr(0, pieces.at(2).find("```")), ' ')) {
        word = base::trim(word);
        if (const auto file = fs::path(example_folder) / word; word.size() > 1) {
            arguments.emplace_back(fs::exists(file) ? file.string() : std::string(word));
        }
    }
    return arguments;
}

} // namespace

TEST_CASE_FIXTURE(Scene, "the data analysis example returns its CSV" *
                             doctest::skip(!fs::exists(wheels) && std::getenv("CI") == nullptr)) {
    api.then(calls({python(analysis)})).then(Reply().text("Harbour is slowest."));
    const SandboxStore store;
    Launch launch = store.use_in(mathsolver_in(*this, documented_arguments()));
    launch.command.emplace_back("--json");
    launch.environment.insert(launch.environment.end(),
                              {"PIP_NO_INDEX=1", std::string("PIP_FIND_LINKS=") + wheels,
                               "XDG_CACHE_HOME=" + (folder.path() / "cache").string()});
    Program program(launch);
    const int status = program.finish();
    REQUIRE_MESSAGE(status == 0, program.err);

    const auto request = base::write_json(api.bodies().at(0));
    CHECK(request == Has("You are a data analyst"));
    CHECK(request != Has("mathematician"));
    const auto result = program.json_lines().at(0);
    const auto saved = [&](const json::value& path) {
        return read_file(folder.path() / path.as_string().c_str());
    };
    CHECK(saved(result.at("files").at(0).at("path")) ==
          "depot,minutes_per_km\nAirport,2.4\nHarbour,6.4\nNorth,4.21\n");
    const auto report = saved(result.at("report"));
    CHECK(report.starts_with("# Analysis\n\nWhich depot"));
    CHECK(report == Has("**Attached:** deliveries.csv\n\n## Findings\n\nHarbour is slowest."));
    CHECK(report == Has("## Data to download\n\n- [summary.csv](../files/"));
    CHECK(report == Has("| Harbour |"));
}

} // namespace mathsolver::test
