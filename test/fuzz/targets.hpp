#pragma once

#include <mathsolver/error.hpp>

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The rules that must hold of any bytes that our parsers are given. scripts/fuzz searches for bytes
// that break them, and the ordinary tests apply them to fixtures/fuzz.

namespace mathsolver::fuzz {

/// `what()` is the rule.
struct Broken : std::logic_error {
    Broken(const char* rule, std::string_view shown) : logic_error(rule), evidence(shown) {}

    std::string evidence;
};

void require(bool holds, const char* rule, std::string_view evidence = "");
void require_same(std::string_view one, std::string_view other, const char* rule);

using Pieces = std::vector<std::string_view>;

/// The bytes as a network might deliver them. The places depend only on the bytes.
Pieces split_up(std::string_view bytes);

/// What `read` returns, or the Error that it throws. Any other exception is a finding.
template <typename Read> std::string outcome(const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        return std::string("refused: ") + error.what();
    }
}

/// `read` takes Pieces, and must not depend on where they are cut. Returns its outcome.
template <typename Read> std::string at_any_split(std::string_view bytes, const Read& read) {
    std::string whole = outcome([&] { return read(Pieces{bytes}); });
    require_same(whole, outcome([&] { return read(split_up(bytes)); }),
                 "where the bytes are split makes no difference");
    return whole;
}

void check_sse(std::string_view bytes);
void check_message(std::string_view bytes);
void check_chat(std::string_view bytes);
void check_responses(std::string_view bytes);
void check_gemini(std::string_view bytes);
void check_framing(std::string_view bytes);
void check_mcp(std::string_view bytes);
void check_problems(std::string_view bytes);
void check_report(std::string_view bytes);
void check_terminal(std::string_view bytes);

/// Whether it opened.
bool try_conversation(std::string_view bytes);
void check_conversation(std::string_view bytes);

void check_record(std::string_view bytes);
void check_template(std::string_view bytes);
/// Those two, and HTTP responses, URLs, shell scripts, tool inputs, boxed answers and pictures.
void check_small(std::string_view bytes);

/// By the names of their folders in fixtures/fuzz.
const std::map<std::string, void (*)(std::string_view)>& targets();

} // namespace mathsolver::fuzz
