// Damage that keeps a file valid JSON, which a search over bytes is slow to find.

#include "fuzz/targets.hpp"
#include "support/harness.hpp"

#include <random>

namespace mathsolver::test {
namespace {

void list_containers(json::value& value, std::vector<json::value*>& found) {
    if (auto* members = value.if_object(); members != nullptr && !members->empty()) {
        found.push_back(&value);
        for (auto& member : *members) {
            list_containers(member.value(), found);
        }
    } else if (auto* items = value.if_array(); items != nullptr && !items->empty()) {
        found.push_back(&value);
        for (auto& item : *items) {
            list_containers(item, found);
        }
    }
}

/// Removes, renames, repeats or replaces one member or item.
void spoil(json::value& file, std::minstd_rand& chance) {
    static const json::array others =
        base::parse_json(R"([null, true, -7, 1e308, "", " ", "x", "user", "assistant", "text",
                             "tool_use", "tool_result", "../..", [], [7], {}, {"x": 1}])")
            .value()
            .as_array();
    std::vector<json::value*> containers;
    list_containers(file, containers);
    json::value& container = *containers[chance() % containers.size()];
    const auto action = chance() % 4;
    if (auto* items = container.if_array()) {
        auto* const item = items->begin() + (chance() % items->size());
        if (action == 0) {
            items->erase(item);
        } else if (action == 1) {
            items->insert(item, json::value(*item));
        } else {
            *item = others[chance() % others.size()];
        }
        return;
    }
    json::object& members = container.as_object();
    const std::string name((members.begin() + (chance() % members.size()))->key());
    const json::value old = std::exchange(members[name], others[chance() % others.size()]);
    if (action < 2) {
        members.erase(name);
    }
    if (action == 1) {
        members[name + "x"] = old;
    }
}

} // namespace

TEST_CASE("A damaged conversation is refused, or opens whole and goes on with any provider") {
    const fs::path fixtures = fs::path(MATHSOLVER_SOURCE) / "fixtures";
    const char* asked = std::getenv("MATHSOLVER_TEST_MUTATIONS");
    const int rounds = asked != nullptr ? std::stoi(asked) : 200;
    for (const std::string name :
         {"format-1/conversation.json", "fuzz/conversation/formula", "fuzz/conversation/tools",
          "fuzz/conversation/gateway", "fuzz/conversation/gemini", "fuzz/conversation/responses"}) {
        CAPTURE(name);
        const std::string seed = read_file(fixtures / name);
        REQUIRE(fuzz::try_conversation(seed));
        std::minstd_rand chance(seed.size());
        int opened = 0;
        for (int round = 0; round < rounds; ++round) {
            json::value file = base::parse_json(seed).value();
            for (int count = 0; count <= round % 2; ++count) {
                spoil(file, chance);
            }
            const std::string text = base::write_json(file);
            try {
                opened += static_cast<int>(fuzz::try_conversation(text));
            } catch (const fuzz::Broken& broken) {
                FAIL_CHECK(std::string(broken.what()) << ":\n" << text << "\n" << broken.evidence);
            }
        }
        CHECK((opened > 0 && opened < rounds));
        CHECK(!fuzz::try_conversation(seed.substr(0, seed.size() / 2)));
    }
}

} // namespace mathsolver::test
