#include "solver/conversation_damage.hpp"

#include "base/text.hpp"
#include "model/transcript/damage.hpp"
#include "record/record.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mathsolver::solver {
namespace {

using base::array_field;
using base::field;
using MemberNames = std::initializer_list<std::string_view>;

class LossFinder {
public:
    void check_solution(const json::value& stored, const Solution& read, std::size_t index) {
        const auto place = fmt::format("solutions[{}]", index);
        base::JsonWriter out;
        record::write_result(out.open('{'), read, {});
        const auto written = base::parse_json(std::move(out.close('}')).finish());
        require_members(stored, {"problem", "status", "answer", "text", "check", "runs"}, place);
        compare(stored, written.value_or(nullptr), place);
    }

    void check_thread(const json::value& thread) {
        require_members(thread, {"questions", "messages", "hosted_files", "sandbox"}, "thread");
        note_unknown(thread,
                     {"model", "provider", "questions", "system", "tools", "messages", "container",
                      "hosted_files", "sandbox", "python_has_variables", "workbench"},
                     "thread.");
        for (const auto* name : {"model", "provider", "system", "container"}) {
            const auto& value = field(thread, name);
            require(value.is_null() || value.is_string(), fmt::format("thread.{}", name));
        }
        const auto& questions = field(thread, "questions");
        require(questions.is_array() &&
                    std::ranges::all_of(questions.get_array(), &json::value::is_string),
                "thread.questions");
        const auto& messages = array_field(thread, "messages");
        require(field(thread, "messages").is_array() &&
                    (!messages.empty() || array_field(thread, "questions").empty()),
                "thread.messages");
        require_files(field(thread, "hosted_files"), "thread.hosted_files");
        require_files(field(field(thread, "sandbox"), "inputs"), "thread.sandbox");
        if (losses.damage.empty()) {
            losses.damage = model::damage_in_messages(messages);
        }
    }

    void require(bool holds, std::string_view place) {
        if (!holds && losses.damage.empty()) {
            losses.damage = fmt::format("{} cannot be read", base::excerpt(place, 100));
        }
    }

    void note_unknown(const json::value& stored, MemberNames known, std::string_view prefix) {
        const auto* members = stored.if_object();
        if (members == nullptr) {
            return;
        }
        const bool lacks_one =
            !std::ranges::all_of(known, [&](auto name) { return members->contains(name); });
        for (const auto& member : *members) {
            if (const std::string_view name = member.key(); !base::is_one_of(name, known)) {
                note_unknown_member(fmt::format("{}{}", prefix, name), lacks_one);
            }
        }
    }

    Losses losses;

private:
    /// An earlier version only lacks fields, and a later one only adds them. Both is a spoilt name.
    void note_unknown_member(std::string_view place, bool lacks_one) {
        require(!lacks_one, place);
        losses.has_unknown = true;
    }

    void require_members(const json::value& stored, MemberNames names, const std::string& place) {
        require(stored.is_object(), place);
        for (const auto name : names) {
            require(stored.is_object() && stored.get_object().contains(name),
                    fmt::format("{}.{}", place, name));
        }
    }

    void require_files(const json::value& files, std::string_view place) {
        const auto is_file = [](const json::value& file) {
            return field(file, "name").is_string() && field(file, "path").is_string();
        };
        require(files.is_array() && std::ranges::all_of(files.get_array(), is_file), place);
    }

    /// Numbers are rounded when they are written, and paths made normal.
    void compare(const json::value& stored, const json::value& written, const std::string& place) {
        if (stored.is_object() && written.is_object()) {
            compare_members(stored.get_object(), written.get_object(), place);
        } else if (stored.is_array() && written.is_array()) {
            const auto& items = stored.get_array();
            require(items.size() == written.get_array().size(), place);
            for (std::size_t i = 0; i < items.size() && losses.damage.empty(); ++i) {
                compare(items[i], written.get_array()[i], fmt::format("{}[{}]", place, i));
            }
        } else if (stored != written && !(stored.is_number() && written.is_number()) &&
                   !(stored == "" && written.is_null())) {
            const auto name = std::string_view(place).substr(place.rfind('.') + 1);
            const bool is_label = base::is_one_of(name, {"kind", "basis"});
            const bool is_path = base::is_one_of(name, {"path", "report", "record"});
            losses.has_unknown |= is_label;
            require(stored.is_string() && (is_label || is_path), place);
        }
    }

    void compare_members(const json::object& stored, const json::object& written,
                         const std::string& place) {
        const auto lacks_one = std::ranges::any_of(
            written, [&](const auto& member) { return !stored.contains(member.key()); });
        for (const auto& member : stored) {
            const auto inner = fmt::format("{}.{}", place, std::string_view(member.key()));
            if (const auto* ours = written.if_contains(member.key())) {
                compare(member.value(), *ours, inner);
            } else {
                note_unknown_member(inner, lacks_one);
            }
        }
    }
};

} // namespace

Losses losses_in(const json::value& stored, const SavedConversation& read) {
    LossFinder finder;
    finder.note_unknown(stored, {"format", "id", "solutions", "thread"}, "");
    for (std::size_t i = 0; i < read.solutions.size(); ++i) {
        finder.check_solution(array_field(stored, "solutions")[i], read.solutions[i], i);
    }
    if (read.thread.is_null()) {
        const auto is_a_models = [](const Solution& solution) {
            return solution.engine == EngineKind::model && solution.status == Status::solved;
        };
        finder.require(std::ranges::none_of(read.solutions, is_a_models), "thread");
    } else {
        finder.check_thread(read.thread);
    }
    return finder.losses;
}

} // namespace mathsolver::solver
