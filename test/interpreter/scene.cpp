#include "interpreter/scene.hpp"

#include <fstream>
#include <sstream>

namespace mathsolver::test {
namespace {

std::string parent_of(const fs::path& process) {
    const std::string status = read_proc(process / "status");
    const auto at = status.find("PPid:\t");
    return at == std::string::npos ? "" : status.substr(at + 6, status.find('\n', at) - at - 6);
}

} // namespace

ScriptScene::ScriptScene() {
    options.interpreter = true;
    options.sandbox = "none";
    api.otherwise([this](const HttpRequest& request, Peer& peer) {
        const json::value body = base::parse_json(request.body).value();
        const json::array& messages = base::array_field(body, "messages");
        if (base::string_field(body, "system") == Has("for a colleague")) {
            sub_agents_(base::string_field(messages[0], "content"), messages.size() / 2)(request,
                                                                                         peer);
            return;
        }
        Reply reply = Reply().text("That is all.");
        if (const std::scoped_lock lock(mutex_); !replies_.empty()) {
            reply = replies_.front();
            replies_.pop_front();
        }
        streams(reply)(request, peer);
    });
}

void ScriptScene::will_reply(const Reply& reply) {
    const std::scoped_lock lock(mutex_);
    replies_.push_back(reply);
}

void ScriptScene::will_run(const Strings& scripts) {
    for (const auto& code : scripts) {
        will_reply(calls({script(code)}));
    }
    will_reply(Reply().text("Done."));
}

void ScriptScene::sub_agents(std::function<Handler(std::string_view, std::size_t)> answer) {
    sub_agents_ = std::move(answer);
}

Launch ScriptScene::launch(Strings arguments) const {
    arguments.insert(arguments.end(), {"--interpreter", "--json"});
    Launch launch = store.use_in(mathsolver_in(*this, arguments));
    launch.environment.insert(launch.environment.end(), {"MATHSOLVER_SANDBOX=" + options.sandbox,
                                                         "MATHSOLVER_MAX_TURNS=300"});
    launch.input = input;
    return launch;
}

Strings ScriptScene::run(const Strings& scripts, Strings flags) {
    will_run(scripts);
    flags.insert(flags.begin(), "a question");
    Program program(launch(flags));
    status = program.finish();
    err = program.err;
    result = program.out.empty() ? json::value() : program.json_lines().back();
    INFO(err);
    REQUIRE(status == 0);
    return told();
}

Strings ScriptScene::told() const {
    const json::value body = api.bodies().back();
    Strings texts;
    for (const auto& message : base::array_field(body, "messages")) {
        for (const auto& block : base::array_field(message, "content")) {
            if (base::string_field(block, "type") == "tool_result") {
                const json::value& content = block.at("content");
                texts.emplace_back(content.is_string() ? content.get_string()
                                                       : content.at(0).at("text").as_string());
            }
        }
    }
    return texts;
}

Strings ScriptScene::languages() const {
    Strings names;
    for (const auto& one : base::array_field(result, "runs")) {
        names.emplace_back(base::string_field(one, "language"));
    }
    return names;
}

std::string ScriptScene::verify(const fs::path& record) {
    Program program(store.use_in(keyless_mathsolver_in(folder, {"verify", record, "--json"})));
    program.finish();
    return program.out + program.err;
}

std::string read_proc(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

std::vector<fs::path> our_interpreters() {
    const std::string self = std::to_string(::getpid());
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        if (read_proc(entry.path() / "cmdline").starts_with("mathsolver-js")) {
            const std::string parent = parent_of(entry.path());
            if (parent == self || parent_of("/proc/" + parent) == self) {
                found.push_back(entry.path());
            }
        }
    }
    return found;
}

} // namespace mathsolver::test
