// Published problem files, which are not ours to ship.

#include "support/batch_scene.hpp"

#include <map>

namespace mathsolver::test {

TEST_CASE("published benchmarks run as they are" * doctest::skip(outside_data().empty())) {
    for (const auto* name :
         {"gsm8k-test.jsonl", "math500-test.jsonl", "deepmind-algebra__linear_2d.json"}) {
        CAPTURE(name);
        BatchScene scene;
        scene.batch.file = outside_data() / "problems" / name;
        std::map<std::string, std::string> key;
        read_problems(scene.batch, [&](const Problem& problem) {
            key[problem.text] = problem.expected.value_or("");
            CHECK(key[problem.text].size() < 100);
        });
        scene.api.otherwise([&](const HttpRequest& request, Peer& peer) {
            streams(boxed(key.at(question_in(request))))(request, peer);
        });
        CHECK(scene.run().score.correct == 100);
    }
}

} // namespace mathsolver::test
