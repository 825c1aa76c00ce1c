#include "model/gemini/errors.hpp"
#include "support/hosted_scene.hpp"

#include <boost/json/parse.hpp>

namespace mathsolver::test {
namespace {

struct GeminiScene : Scene {
    GeminiScene() {
        use_provider(*this, "google");
        options.retries = 0;
    }

    void reply(const GeminiReply& next) { api.then(streams(next.stream())); }
    [[nodiscard]] json::array last_contents() const {
        return api.bodies().back().at("contents").as_array();
    }

    SandboxStore store;
};

model::ApiError gemini_rejection(int status, const std::string& body) {
    model::ErrorContext context;
    context.model = "gemini-4-neon";
    model::gemini::add_error_readers(context);
    net::ResponseHead head;
    head.status = status;
    return model::error_from_response(head, body, context);
}

} // namespace

TEST_CASE_FIXTURE(GeminiScene, "Gemini: runs, plots and data files reach the report") {
    reply(GeminiReply()
              .thought("Hm.")
              .run("slow()", "", "OUTCOME_DEADLINE_EXCEEDED")
              .run("print(0, 2)", "0 2\n")
              .data("image/png", png_bytes())
              .data("text/csv", "x\n0\n")
              .text("So $\\boxed{0, 2}$.")
              .data("image/png", png_bytes()));
    const Solution solution = solve();

    CHECK(solution.answer == "0, 2");
    REQUIRE(solution.runs.size() == 2);
    CHECK(solution.runs[0].exit_code == 124);
    CHECK(solution.runs[1].code == "print(0, 2)");
    CHECK(solution.runs[1].output == "0 2\n");
    REQUIRE(solution.files.size() == 2);
    CHECK(read_file(solution.files[0].path) == png_bytes());
    CHECK(solution.files[1].name == "output_2.csv");
    CHECK(occurrences(read_file(solution.report), "![") == 1);
    CHECK(solution.usage.input_tokens == 600);
    CHECK(solution.usage.output_tokens == 200);
    CHECK(solution.cost_usd == doctest::Approx((600 * 3 + 400 * 0.15 + 200 * 15) / 1e6));

    const auto request = api.server().requests().at(0);
    CHECK(request.target == "/v1beta/models/gemini-4-neon:streamGenerateContent?alt=sse");
    CHECK(request.header("x-goog-api-key") == dummy_key);
}

TEST_CASE_FIXTURE(GeminiScene, "Gemini: signatures go back on their parts, and files go once") {
    reply(GeminiReply()
              .thought("Hm.")
              .run("x = 1", "ok")
              .data("image/png", png_bytes())
              .text("One."));
    ask_in_new_process(*this, "first", {folder.write("a.csv", "1,2\n")});
    reply(GeminiReply().text("Two."));
    CHECK(ask_in_new_process(*this, "second").text == "Two.");
    const std::string sent = base::write_json(last_contents());
    CHECK(occurrences(sent, "thoughtSignature") == 2);
    CHECK(occurrences(sent, R"({"mimeType":"text/csv","data":"MSwyCg=="})") == 1);
    CHECK(sent == Has(R"({"outcome":"OUTCOME_OK","output":"ok"})"));

    options.model = "gemini-4-carbon";
    reply(GeminiReply().text("Three."));
    CHECK(ask_in_new_process(*this, "third").text == "Three.");
    CHECK(base::write_json(last_contents()) != Has("thoughtSignature"));
}

TEST_CASE_FIXTURE(GeminiScene, "Gemini: a file that its sandbox cannot take is refused unsent") {
    for (const std::string& content : {std::string("PK\x03\xff"), std::string(2'000'001, 'x')}) {
        options.attachments = {folder.write("data", content)};
        solve();
        CHECK(failure().what() == Has("Use --sandbox local"));
    }
    CHECK(api.bodies().empty());
}

TEST_CASE_FIXTURE(GeminiScene, "Gemini: our sandbox gets its calls, and the model its plot") {
    options.sandbox = "local";
    options.attachments = {folder.write("photo.png", png_bytes(8))};
    reply(GeminiReply()
              .call("execute", {{"command", "echo 42"}})
              .call("python", {{"code", "import io, pathlib, PIL.Image; png = io.BytesIO(); "
                                        "PIL.Image.new('L', (9, 9)).save(png, 'png'); "
                                        "pathlib.Path('p.png').write_bytes(png.getvalue())"}}));
    reply(GeminiReply()
              .call("read_file", {{"file_path", "p.png"}}, "id7")
              .call("nothing", {}, "id8"));
    reply(GeminiReply().text("$\\boxed{42}$"));
    REQUIRE(solve().answer == "42");

    const auto contents = last_contents();
    REQUIRE(contents.size() == 6);
    CHECK(contents[0].at("parts").at(0).at("inlineData").at("mimeType") == "image/png");
    CHECK(base::write_json(contents[2].at("parts").at(0)) == Has("42"));
    CHECK(base::write_json(contents[2]) != Has("\"id\""));
    CHECK(contents[4].at("parts").at(0).at("functionResponse").at("id") == "id7");
    CHECK(base::write_json(contents[4].at("parts").at(1)) == Has(R"("response":{"error":)"));
    CHECK(contents[5].at("parts").at(1).at("inlineData").at("mimeType") == "image/png");
    CHECK(base::write_json(contents) != Has("skip_thought"));
}

TEST_CASE_FIXTURE(GeminiScene, "Gemini: a continued reply is one reply") {
    api.then(streams(GeminiReply().text("So $\\box").stream("CONTINUATION", "b25l")));
    api.then(streams(GeminiReply().text("ed{1").stream("CONTINUATION", "dHdv")));
    reply(GeminiReply().text("2}$."));
    const Solution solution = solve();
    CHECK(solution.text == "So $\\boxed{12}$.");
    CHECK(solution.answer == "12");
    CHECK(solution.messages.size() == 2);
    CHECK(solution.usage.output_tokens == 600);

    auto repeated = api.bodies().at(0);
    repeated.as_object()["continuationToken"] = "dHdv";
    CHECK(api.bodies().at(2) == repeated);
}

TEST_CASE_FIXTURE(GeminiScene, "Gemini: a reply that did not finish is not a solution") {
    const auto partial = GeminiReply().text("$\\boxed{1}$ or");
    const auto ending = [&](const std::string& stream) {
        api.then(streams(stream));
        const Solution solution = solve();
        return std::string(to_string(solution.status)) + ": " + solution.error.value().what();
    };
    CHECK(ending(partial.stream("MAX_TOKENS")) == Has("incomplete: The reply was cut short"));
    CHECK(ending(partial.stream("SAFETY")) == Has("declined: "));
    CHECK(ending(partial.stream("MALFORMED_FUNCTION_CALL")) == Has("MALFORMED_FUNCTION_CALL"));
    CHECK(ending(partial.stream("CONTINUATION")) == Has("incomplete: "));
    CHECK(ending("data: {\"promptFeedback\": {\"blockReason\": \"OTHER\"}}\r\n\r\n") ==
          Has("declined: The model declined to answer (OTHER)"));
    CHECK(ending(partial.opening()) == Has("ended before it was complete"));
    CHECK(ending(GeminiReply(partial).run("x", "1").opening()) == Has("ended before"));

    std::string error = gemini_error(500, "INTERNAL", "It broke.");
    base::replace_all(error, ",", ",\n  ");
    CHECK(ending(partial.stream() + error) == Has("failed: The server failed (It broke.)"));
    CHECK(ending(partial.stream() + error.substr(0, 30)) == Has("ended before"));
}

TEST_CASE("Gemini: only a quota that a short wait restores is waited for") {
    const auto exceeding = [](const char* quota, const char* message) {
        const json::object violation{{"quotaId", quota}};
        return gemini_rejection(
            429, gemini_error(429, "RESOURCE_EXHAUSTED", message,
                              {json::object{{"violations", json::array(1, violation)}},
                               json::object{{"retryDelay", "48s"}}}));
    };
    const auto passing = exceeding("RequestsPerMinute", "Check your plan and billing details.");
    CHECK(passing.retryable);
    CHECK(passing.retry_after == Seconds(49));
    for (const auto& lasting : {exceeding("RequestsPerDayPerModel", "Quota."),
                                exceeding("RequestsPerMinute", "limit: 0,"),
                                exceeding("", "Your prepayment credits are depleted.")}) {
        CHECK(lasting.kind() == ErrorKind::spend_limit);
        CHECK_FALSE(lasting.retryable);
    }
    CHECK(model::is_context_overflow(gemini_rejection(
        400, gemini_error(400, "INVALID_ARGUMENT",
                          "The input token count exceeds the maximum number of tokens allowed."))));
}

TEST_CASE_FIXTURE(GeminiScene, "Gemini: a bad key is a 400, and is told as a bad key") {
    options.api_key = "another-dummy-key";
    solve();
    CHECK(failure().kind() == ErrorKind::authentication);
}

} // namespace mathsolver::test
