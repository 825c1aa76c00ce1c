#include "support/harness.hpp"

namespace mathsolver::test {

TEST_CASE_FIXTURE(Scene, "a prompt template replaces our instructions, but not the sandbox's") {
    options.prompt_template = folder.write("p.md", "\xEF\xBB\xBFYou are a chemist: x^{{2}}.\r\n");
    solve("What is a mole?");
    const auto body = api.bodies().at(0);
    CHECK(base::string_field(body, "system").starts_with("You are a chemist: x^{{2}}.\n"));
    CHECK(base::string_field(body, "system") == Has("$OUTPUT_DIR"));
    CHECK(base::string_field(body, "system") != Has("mathematician"));
    CHECK(body.at("messages").at(0).at("content") == "What is a mole?");
}

TEST_CASE_FIXTURE(Scene, "a template that holds the question is the user's message") {
    options.prompt_template = folder.write("p.md", "{{default}}\nIn French: {{ question }}");
    CHECK(solve("{{default}}?").problem == "{{default}}?");
    const auto body = api.bodies().at(0);
    const auto sent = base::string_field(body.at("messages").at(0), "content");
    CHECK(sent.starts_with("You are a careful mathematician"));
    CHECK(sent.ends_with("In French: {{default}}?"));
    CHECK(base::string_field(body, "system") != Has("French"));
}

TEST_CASE_FIXTURE(Scene, "a prompt template that cannot be used is refused before any request") {
    const std::map<fs::path, std::string> causes{
        {folder.write("typo.md", "Hello.\n{{qestion}}"), "{{qestion}} on line 2"},
        {folder.write("empty.md", " \n"), "is empty"},
        {folder.write("binary.md", "\x80\x81\x8d"), "UTF-8"},
        {folder.path() / "absent.md", "absent.md: No such file"},
        {folder.path(), "a folder"}};
    for (const auto& cause : causes) {
        options.prompt_template = cause.first;
        const Error error = error_from([&] { Solver(loop.io.get_executor(), options); });
        CHECK(error.kind() == ErrorKind::invalid_input);
        CHECK(error.what() == Has(cause.second));
    }
}

} // namespace mathsolver::test
