#include "base/text.hpp"
#include "support/sandboxes.hpp"

#include <sys/file.h>

namespace mathsolver::test {
namespace {

struct Talk : Scene {
    Talk() = default;
    Talk(const Talk&) = delete;
    Talk& operator=(const Talk&) = delete;
    ~Talk() { leave(); }

    Conversation& conversation() {
        if (!current) {
            current.emplace(Solver(loop.io.get_executor(), options));
        }
        return *current;
    }

    /// A failure is returned as what it kept.
    Solution ask(const std::string& question) {
        const Observer watch = [this](const Event& event) {
            events.push_back(event);
            if (interrupts && interrupts(event)) {
                interrupts = nullptr;
                loop.cancel();
            }
        };
        try {
            return loop.get(conversation().ask(question, watch));
        } catch (const Error& error) {
            REQUIRE(error.solution());
            return *error.solution();
        }
    }

    template <typename Kind> void interrupt_at() {
        interrupts = [](const Event& event) { return std::holds_alternative<Kind>(event); };
    }

    void leave() {
        if (current) {
            loop.run(current->close());
            current.reset();
        }
    }

    /// As a new process would.
    void reopen() {
        leave();
        loop.run(conversation().resume());
    }

    [[nodiscard]] json::array last_messages() const {
        return api.bodies().back().at("messages").as_array();
    }
    [[nodiscard]] std::string last_request() const { return base::write_json(last_messages()); }

    /// Each request must begin with all that the one before it said.
    void check_only_appended() const {
        const auto bodies = api.bodies();
        for (std::size_t i = 1; i < bodies.size(); ++i) {
            CHECK(bodies[i].at("system") == bodies[0].at("system"));
            CHECK(bodies[i].at("tools") == bodies[0].at("tools"));
            const auto& before = bodies[i - 1].at("messages").as_array();
            const auto& after = bodies[i].at("messages").as_array();
            REQUIRE(after.size() > before.size());
            CHECK(std::equal(before.begin(), before.end(), after.begin()));
        }
    }

    SandboxStore store;
    std::optional<Conversation> current;
    std::function<bool(const Event&)> interrupts;
};

Reply first_reply() {
    return Reply()
        .thinking("Hmm.")
        .create_file("/tmp/ode.py", "y0 = 1\n")
        .bash("python /tmp/ode.py", "1")
        .text("$\\boxed{1}$")
        .container("container_1");
}

} // namespace

TEST_CASE_FIXTURE(Talk, "a follow-up keeps the history and the container, and has its own report") {
    options.check = true;
    api.then(first_reply());
    api.then(Reply()
                 .text("> Solve $y' = y$, $y(0) = 2$.\n\nAs before.")
                 .call("server_tool_use", "edit", "text_editor_code_execution",
                       {{"command", "str_replace"},
                        {"path", "/tmp/ode.py"},
                        {"old_str", "1"},
                        {"new_str", "2"}})
                 .whole(json::object{{"type", "text_editor_code_execution_tool_result"},
                                     {"tool_use_id", "edit"}})
                 .bash("python /tmp/ode.py", "2")
                 .text("$\\boxed{y = 2e^x}$"));
    const Solution first = ask("a word problem");
    SUBCASE("in one process") {}
    SUBCASE("in the next") {
        reopen();
    }
    const Solution second = ask("now with y(0) = 2");

    check_only_appended();
    CHECK(api.bodies().back().at("container") == "container_1");
    CHECK(last_messages().at(1).at("content") == first.messages.at(1).at("content"));
    CHECK(last_messages().at(2).at("content") == "now with y(0) = 2");
    CHECK(second.earlier_questions == std::vector<std::string>{"a word problem"});
    CHECK(second.text.starts_with("As before."));
    REQUIRE(second.runs.size() == 1);
    CHECK(second.runs[0].code == "y0 = 2\n");
    CHECK(second.check.verdict == Verdict::verified);
    CHECK(second.usage.output_tokens == first.usage.output_tokens);
    CHECK(second.report != first.report);
    REQUIRE(conversation().solutions().size() == 2);
    CHECK(fs::equivalent(conversation().solutions()[0].report, first.report));
    CHECK(files_below(options.out / "conversations") == std::vector{conversation().file()});
    CHECK(seen<Notice>().empty());
}

TEST_CASE_FIXTURE(
    Talk, "our sandbox keeps its variables between questions, and its files between processes") {
    options.sandbox = "local";
    options.attachments = {folder.write("data.txt", "data")};
    api.then(calls({python("import os; kept = 6; open('note', 'w').write('noted')\n"
                           "open(os.environ['OUTPUT_DIR'] + '/a.txt', 'w').write('a')")}))
        .then(Reply().text("One."));
    api.then(calls({python("print(kept * 7)")})).then(Reply().text("Two."));
    api.then(calls({shell("cat note $INPUT_DIR/*"), python("kept")})).then(Reply().text("Three."));
    CHECK(ask("one").files.size() == 1);
    const Solution second = ask("two");
    CHECK(second.runs.at(0).output == "42\n");
    CHECK(second.files.empty());
    CHECK(second.attachments.empty());

    options.attachments.clear();
    reopen();
    const Solution third = ask("three");
    CHECK(third.runs.at(0).output == "noteddata");
    CHECK(third.files.empty());
    CHECK(last_request() == Has("the earlier variables were gone"));

    leave();
    loop.run(delete_sandbox(options, loop.get(list_sandboxes(options)).at(0).name));
    reopen();
    api.then(calls({shell("ls; cat $INPUT_DIR/*")}));
    const auto output = ask("four").runs.at(0).output;
    CHECK(output != Has("note"));
    CHECK(output.ends_with("data"));
    CHECK(last_request() == Has("had expired"));
    CHECK(seen<Notice>().at(0).text == Has("had expired"));
    check_only_appended();
}

TEST_CASE_FIXTURE(Talk, "whatever stops a question, the next request is valid") {
    // FakeApi turns away a call with no result, an empty message and a cut-off input.
    SUBCASE("interrupted before any reply") {
        api.then([this](const HttpRequest&, Peer& peer) {
            asio::post(loop.io, [this] { loop.cancel(); });
            peer.stall();
        });
    }
    SUBCASE("interrupted in mid-reply") {
        api.then(streams_then_stalls(Reply().thinking("Hmm").text("So").opening()));
        interrupt_at<TextDelta>();
    }
    SUBCASE("interrupted while our tool runs") {
        options.sandbox = "local";
        api.then(calls({shell("sleep 100"), shell("true")}));
        interrupt_at<RunStarted>();
    }
    SUBCASE("out of turns while a hosted call waits") {
        options.max_turns = 1;
        api.then(
            Reply().text("Wait.").bash_call("dangling", "true").thinking("Hm").stop("pause_turn"));
    }
    SUBCASE("out of tokens in a call") {
        api.then(
            Reply()
                .raw(event(
                    R"({"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"dangling","name":"python"}})"))
                .raw(event(
                    R"({"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"co"}})"))
                .stop("max_tokens"));
    }
    SUBCASE("an empty reply") {
        api.then(Reply());
    }
    CHECK(ask("the first").status == Status::incomplete);
    const Solution next = ask("no, with 2");
    CHECK(next.status == Status::solved);
    CHECK(next.text == "That is all.");
    CHECK(next.earlier_questions.size() == 1);
    check_only_appended();
    CHECK(last_request() != Has("dangling"));
    const auto messages = last_messages();
    for (std::size_t i = 0; i < messages.size(); ++i) {
        CHECK(messages[i].at("role") == (i % 2 == 0 ? "user" : "assistant"));
    }
}

TEST_CASE_FIXTURE(Talk, "a question that was rejected, refused or never answered leaves no trace") {
    options.retries = 0;
    ask("first");
    loop.run(conversation().attach(folder.write("page.pdf", "%PDF-1.7")));
    bool is_sent_again = false;
    SUBCASE("rejected") {
        api.then(fails(400, "invalid_request_error"));
    }
    SUBCASE("refused") {
        api.then(Reply().text("No").stop("refusal"));
    }
    SUBCASE("overloaded") {
        api.then(fails(529, "overloaded_error"));
        is_sent_again = true;
    }
    CHECK(ask("trouble").error);
    const Solution next = ask("third");
    CHECK(last_messages().size() == 3);
    CHECK(last_request() != Has("trouble"));
    CHECK(next.earlier_questions == std::vector<std::string>{"first"});
    CHECK(next.attachments.size() == (is_sent_again ? 1 : 0));
}

TEST_CASE_FIXTURE(Talk, "a full context gets a plain message and a way on") {
    api.then(first_reply());
    ask("first");
    SUBCASE("the request") {
        api.then([](const HttpRequest&, Peer& peer) {
            peer.respond(
                400,
                R"({"error":{"type":"invalid_request_error","message":"prompt is too long: 9 tokens > 8"}})");
        });
    }
    SUBCASE("the reply") {
        api.then(Reply().text("So").stop("model_context_window_exceeded"));
    }
    CHECK(ask("second").error.value().what() == Has("Start a new one (/new"));
    CHECK(api.bodies().size() == 2);
}

TEST_CASE_FIXTURE(Talk,
                  "an expired container is replaced, with the attachments, and all are told") {
    options.retries = 0;
    loop.run(conversation().attach(folder.write("data.csv", "1\n")));
    api.then(first_reply());
    ask("first");
    ask("second");
    CHECK(occurrences(last_request(), "container_upload") == 1);
    SUBCASE("404") {
        api.then(fails(404, "not_found_error"));
    }
    SUBCASE("400") {
        api.then(fails(400, "invalid_request_error"));
    }
    SUBCASE("500") {
        api.then(fails(500, "api_error"));
    }
    CHECK(ask("third").status == Status::solved);
    CHECK_FALSE(api.bodies().back().as_object().contains("container"));
    const auto question = base::write_json(last_messages().back());
    CHECK(question == Has("upload_1"));
    CHECK(question == Has("was reset"));
    CHECK(last_request() == Has("Hmm."));
    CHECK(seen<Notice>().at(0).text == Has("expired"));
    CHECK(api.files().size() == 1);
    leave();
    CHECK(api.files().empty());
}

TEST_CASE_FIXTURE(Talk, "an outage does not cost the container") {
    options.retries = 0;
    api.then(first_reply()).then(fails(500, "api_error")).then(fails(500, "api_error"));
    ask("first");
    CHECK(ask("second").status == Status::failed);
    ask("second");
    CHECK(api.bodies().back().at("container") == "container_1");
    CHECK(seen<Notice>().empty());
}

TEST_CASE_FIXTURE(Talk, "an upload is offered until code has run") {
    loop.run(conversation().attach(folder.write("data.csv", "1\n")));
    ask("which model would suit this?");
    ask("fit it");
    CHECK(base::write_json(last_messages().back()) == Has("upload_1"));
    CHECK(api.count("/v1/files") == 1);
}

TEST_CASE_FIXTURE(Talk, "a resumed history whose uploads are gone is mended if the server minds") {
    loop.run(conversation().attach(folder.write("data.csv", "1\n")));
    api.then(first_reply());
    ask("first");
    reopen();
    api.otherwise([](const HttpRequest& request, Peer& peer) {
        const bool names_deleted = request.body == Has("upload_1");
        (names_deleted ? fails(404, "not_found_error") : streams(Reply().text("Yes.")))(request,
                                                                                        peer);
    });
    CHECK(ask("second").status == Status::solved);
    CHECK(base::write_json(last_messages().back()) == Has("upload_2"));
    CHECK(last_request() != Has("Hmm."));
    CHECK(last_request() == Has("boxed{1}"));
}

TEST_CASE_FIXTURE(Talk, "a saved conversation cannot have another file sent in place of its own") {
    SUBCASE("hosted") {}
    SUBCASE("local") {
        options.sandbox = "local";
    }
    loop.run(conversation().attach(folder.write("data.csv", "1\n")));
    ask("first");
    const fs::path file = conversation().file();
    std::string saved = read_file(file);
    base::replace_all(saved, "/data.csv",
                      "/" + folder.write("diary", "private").filename().string());
    fs::rename(folder.write("edited", saved), file);
    reopen();
    api.then(calls({shell("cat $INPUT_DIR/*")}));
    CHECK(ask("second").error.value().what() == Has("diary is not as it was"));
    CHECK(ask("third").status == Status::solved);
    for (const auto& request : api.server().requests()) {
        CHECK(request.body != Has("private"));
    }
}

TEST_CASE_FIXTURE(Talk, "other settings void the earlier thinking, and nothing else") {
    api.then(first_reply());
    ask("first");
    SUBCASE("another prompt") {
        options.prompt_template = folder.write("p.md", "Be brief.");
    }
    SUBCASE("another model, after a spell with no key") {
        options.engine = EngineKind::formula;
        reopen();
        CHECK(ask("1 + 1").answer == "2");
        options.engine = EngineKind::model;
        options.model = "claude-opus-5-6";
    }
    reopen();
    ask("second");
    CHECK(last_request() != Has("Hmm."));
    CHECK(last_request() == Has("boxed{1}"));
    CHECK(seen<Notice>().at(0).text == Has("other settings"));
}

TEST_CASE_FIXTURE(Talk, "two processes that continue one conversation lose nothing") {
    ask("first");
    Conversation other(Solver(loop.io.get_executor(), options));
    loop.run(other.resume(conversation().file()));
    const auto written = fs::last_write_time(conversation().file());
    ask("second here");
    fs::last_write_time(conversation().file(), written); // As within one tick of a coarse clock.
    loop.get(other.ask("second there"));
    CHECK(read_file(conversation().file()) == Has("second here"));
    CHECK(read_file(other.file()) == Has("second there"));
    CHECK(read_file(other.file()) != Has(dummy_key));
    reopen();
    CHECK(conversation().solutions().back().problem == "second there");
}

TEST_CASE_FIXTURE(Talk, "a conversation's file is replaced only if nobody else has a hand on it") {
    ask("first");
    const fs::path file = conversation().file();
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    ask("second");
    CHECK(conversation().file() == file);

    const base::Descriptor held(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    SUBCASE("another process is about to replace it") {
        REQUIRE(::flock(held.get(), LOCK_EX | LOCK_NB) == 0);
    }
    SUBCASE("it is no longer text") {
        fs::rename(folder.write("other", "\xFF"), file);
    }
    const auto before = read_file(file);
    ask("third");
    CHECK(read_file(file) == before);
    CHECK(seen<Notice>().empty());
    reopen();
    CHECK(conversation().solutions().size() == 3);
}

TEST_CASE_FIXTURE(Talk, "what cannot be resumed is refused, and the conversation stays usable") {
    const auto refusal = [&](std::string_view content) {
        const auto file = folder.write("saved.json", content);
        return std::string(error_from([&] { loop.run(conversation().resume(file)); }).what());
    };
    CHECK(error_from([&] { reopen(); }).what() == Has("no conversation to continue"));
    CHECK(refusal(R"({"format": 2})") == Has("later version"));
    CHECK(refusal(R"({"format": 1, "id": "0123456789ab)") == Has("not valid JSON"));
    CHECK(refusal(R"({"format": 1, "id": "../x", "solutions": []})") == Has("id or solutions"));
    CHECK(
        refusal(
            R"({"format": 1, "id": "0123456789abcdef", "solutions": [], "thread": {"messages": [7]}})") ==
        Has("damaged"));
    CHECK(ask("first").status == Status::solved);
    CHECK(last_messages().size() == 1);
    CHECK(refusal("") == Has("has begun"));
}

TEST_CASE_FIXTURE(Talk,
                  "a field that cannot be read is named, and one that is new is not dropped") {
    const auto saved_with = [&](std::string_view pointer, const json::value& value) {
        auto file =
            base::parse_json(read_file(MATHSOLVER_SOURCE "/fixtures/format-1/conversation.json"));
        const auto last = pointer.rfind('/');
        file.value().at_pointer(pointer.substr(0, last)).as_object()[pointer.substr(last + 1)] =
            value;
        return folder.write("saved.json", base::write_json(file.value()));
    };
    const auto refusal = [&](std::string_view pointer, const json::value& value) {
        const auto file = saved_with(pointer, value);
        return std::string(error_from([&] { loop.run(conversation().resume(file)); }).what());
    };
    CHECK(refusal("/solutions/1/text", 7) == Has("solutions[1].text cannot be read"));
    CHECK(refusal("/thread/messages", "lost") == Has("thread.messages cannot be read"));
    CHECK(refusal("/thread/messages/1/role", "model") == Has("message 2 has the wrong role"));

    const auto file = saved_with("/solutions/0/rating", "five stars");
    const auto before = read_file(file);
    loop.run(conversation().resume(file));
    CHECK(ask("and with 3?").earlier_questions.size() == 2);
    CHECK(read_file(file) == before);
    reopen();
    CHECK(conversation().solutions().size() == 3);
}

TEST_CASE_FIXTURE(Talk,
                  "a conversation of format 1 opens, from a folder that has moved, and goes on") {
    fs::create_directories(options.out / "conversations");
    fs::copy(MATHSOLVER_SOURCE "/fixtures/format-1/conversation.json",
             options.out / "conversations");
    reopen();
    REQUIRE(conversation().solutions().size() == 2);
    CHECK(conversation().solutions()[1].answer == "y = 2e^x");
    CHECK(conversation().solutions()[1].report.parent_path() == options.out / "reports");
    CHECK(ask("and with 3?").earlier_questions.size() == 2);
    CHECK(last_messages().size() == 5);
    CHECK(api.bodies().back().at("container") == "container_1");
}

} // namespace mathsolver::test
