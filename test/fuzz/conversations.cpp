// A saved conversation: opened, saved again, and continued with each provider.

#include "base/os/read_file.hpp"
#include "base/text.hpp"
#include "engine/conversation_state.hpp"
#include "fuzz/targets.hpp"
#include "model/anthropic/message_request.hpp"
#include "model/factory.hpp"
#include "model/gemini/content_request.hpp"
#include "model/openai/chat_request.hpp"
#include "model/openai/responses_request.hpp"
#include "model/transcript/handover.hpp"
#include "solver/conversation_file.hpp"

#include <boost/asio/io_context.hpp>

#include <array>
#include <fstream>
#include <set>

namespace mathsolver::fuzz {
namespace {

using base::array_field;
using base::field;
using base::string_field;

/// An output folder with one conversation in it.
struct SavedFolder {
    explicit SavedFolder(std::string_view bytes) {
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << bytes;
    }
    SavedFolder(const SavedFolder&) = delete;
    SavedFolder& operator=(const SavedFolder&) = delete;
    ~SavedFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(out, ignored);
    }

    std::filesystem::path out =
        std::filesystem::temp_directory_path() / ("mathsolver-fuzz-" + base::random_id());
    std::filesystem::path file = out / "conversations" / "saved.json";
};

std::string bytes_of(const std::filesystem::path& file) {
    return base::read_file(file, "the conversation", 1024);
}

/// Whether every text, switch and number of `before` has its place in `after`.
bool is_kept(const json::value& before, const json::value& after, std::string_view name = "") {
    if (const auto* members = before.if_object()) {
        return std::ranges::all_of(*members, [&](const auto& member) {
            return is_kept(member.value(), field(after, member.key()), member.key());
        });
    }
    if (const auto* items = before.if_array()) {
        return after.is_array() && std::ranges::equal(*items, after.get_array(),
                                                      [](const auto& one, const auto& other) {
                                                          return is_kept(one, other);
                                                      });
    }
    if (before.is_number() || base::is_one_of(name, {"path", "report", "record"})) {
        return before.is_number() == after.is_number();
    }
    return before == after || (before == "" && after.is_null());
}

/// What every protocol asks of a request's turns.
class Turns {
public:
    explicit Turns(const std::string& body) : body_(body) {}

    void user() {
        require(open_.empty(), "every call has its result before the next question", body_);
        has_begun_ = true;
    }
    void reply() const { require(has_begun_, "a request opens with the user's turn", body_); }
    void call(std::string_view id) { open_.emplace(id); }
    void result(std::string_view id) {
        const auto call = open_.find(id);
        require(call != open_.end(), "every result answers a call", body_);
        open_.erase(call);
    }
    void expect(bool holds) const { require(holds, "every turn is well formed", body_); }

private:
    const std::string& body_;
    std::multiset<std::string, std::less<>> open_;
    bool has_begun_ = false;
};

void follow_messages(const json::value& body, Turns& turns) {
    for (const auto& message : array_field(body, "messages")) {
        const bool is_users = field(message, "role") == "user";
        const json::array blocks = model::blocks_of(message);
        turns.expect(!blocks.empty() && (is_users || field(message, "role") == "assistant"));
        for (const auto& block : blocks) {
            const auto type = string_field(block, "type");
            turns.expect(!type.empty() && (type != "text" || !string_field(block, "text").empty()));
            if (type == "tool_result") {
                turns.result(string_field(block, "tool_use_id"));
            } else if (is_users) {
                turns.user();
            } else if (turns.reply(); type == "tool_use") {
                turns.call(string_field(block, "id"));
            }
        }
    }
}

void follow_chat(const json::value& body, Turns& turns) {
    for (const auto& message : array_field(body, "messages")) {
        const auto role = string_field(message, "role");
        if (role == "tool") {
            turns.result(string_field(message, "tool_call_id"));
        } else if (role == "user") {
            turns.user();
        } else if (role != "system") {
            turns.reply();
        }
        for (const auto& call : array_field(message, "tool_calls")) {
            turns.call(string_field(call, "id"));
        }
    }
}

void follow_responses(const json::value& body, Turns& turns) {
    for (const auto& item : array_field(body, "input")) {
        if (field(item, "type") == "function_call_output") {
            turns.expect(field(item, "output").is_string() || field(item, "output").is_array());
            turns.result(string_field(item, "call_id"));
        } else if (field(item, "role") == "user") {
            turns.user();
        } else if (turns.reply(); field(item, "type") == "function_call") {
            turns.call(string_field(item, "call_id"));
        }
    }
}

void follow_contents(const json::value& body, Turns& turns) {
    for (const auto& turn : array_field(body, "contents")) {
        turns.expect(!array_field(turn, "parts").empty());
        for (const auto& part : array_field(turn, "parts")) {
            if (const auto& result = field(part, "functionResponse"); result.is_object()) {
                turns.result(string_field(result, "name"));
            } else if (field(turn, "role") == "user") {
                turns.user();
            } else if (turns.reply(); field(part, "functionCall").is_object()) {
                turns.call(string_field(field(part, "functionCall"), "name"));
            }
        }
    }
}

struct Wire {
    const char* provider;
    std::string (*body)(const Options&, const model::Transcript&);
    void (*follow)(const json::value&, Turns&);
};

void continue_with_each_provider(const json::value& thread) {
    Options options;
    options.base_url = "http://127.0.0.1:1"; // Nothing is sent.
    options.api_key = "dummy-key";
    static asio::io_context io;
    static const Options lasting = options;
    static const auto model = model::make_model(io.get_executor(), lasting);
    engine::ConversationState state(*model, lasting);
    state.restore(thread);
    for (const auto* name : {"messages", "questions"}) {
        require(array_field(state.saved(), name) == array_field(thread, name),
                "a thread is restored whole");
    }

    const std::array<Wire, 4> wires{{{"anthropic", model::anthropic::message_body, follow_messages},
                                     {"openai-chat", model::openai::chat_body, follow_chat},
                                     {"openai", model::openai::responses_body, follow_responses},
                                     {"google", model::gemini::content_body, follow_contents}}};
    for (const Wire& wire : wires) {
        model::Transcript transcript = state.transcript;
        if (state.provider != wire.provider) {
            model::hand_over(transcript);
        }
        transcript.messages.push_back(model::make_message("user", "And the next one?"));
        options.provider = wire.provider;
        const std::string body = wire.body(options, transcript);
        const auto parsed = base::parse_json(body);
        require(parsed && body.find("And the next one?") != std::string::npos,
                "a request is JSON, and asks the new question", body);
        Turns turns(body);
        wire.follow(parsed.value_or(nullptr), turns);
    }
}

} // namespace

bool try_conversation(std::string_view bytes) {
    const SavedFolder folder(bytes);
    solver::ConversationFile file;
    solver::SavedConversation saved;
    try {
        saved = file.read(folder.file);
    } catch (const Error& error) {
        const std::string_view why = error.what();
        require(error.kind() == ErrorKind::invalid_input &&
                    why.find("saved.json") != std::string_view::npos && base::is_utf8(why),
                "a refusal names the file", why);
        require(file.path().empty(), "a file that is refused is never written");
        return false;
    }
    continue_with_each_provider(saved.thread);
    if (saved.solutions.empty()) {
        return true; // It is saved only after an answer.
    }

    file.write(saved, folder.out);
    const std::string written = bytes_of(file.path());
    if (file.path() == folder.file) {
        require(is_kept(base::parse_json(bytes).value_or(nullptr),
                        base::parse_json(written).value_or(nullptr)),
                "saving loses nothing that the file held", written);
    } else {
        require_same(bytes_of(folder.file), bytes, "a file that is not replaced is left as it was");
    }
    const auto path = file.path();
    const auto again = outcome([&] {
        file.write(file.read(path), folder.out);
        return bytes_of(file.path());
    });
    require_same(again, written, "what we save opens as the same");
    require(path != folder.file || file.path() == path,
            "a file that we replace stays in its place");
    return true;
}

void check_conversation(std::string_view bytes) {
    try_conversation(bytes);
}

} // namespace mathsolver::fuzz
