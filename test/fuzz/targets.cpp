#include "fuzz/targets.hpp"

#include <random>

namespace mathsolver::fuzz {

void require(bool holds, const char* rule, std::string_view evidence) {
    if (!holds) {
        throw Broken(rule, evidence);
    }
}

void require_same(std::string_view one, std::string_view other, const char* rule) {
    if (one != other) {
        throw Broken(rule, std::string(one).append("\n--- against ---\n").append(other));
    }
}

Pieces split_up(std::string_view bytes) {
    std::minstd_rand chance(std::hash<std::string_view>()(bytes));
    const std::size_t longest = chance() % 2 == 0 ? 1 : 1 + (chance() % 40);
    Pieces pieces;
    for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) {
        pieces.push_back(bytes.substr(0, 1 + (chance() % longest)));
    }
    return pieces;
}

const std::map<std::string, void (*)(std::string_view)>& targets() {
    static const std::map<std::string, void (*)(std::string_view)> all{
        {"sse", check_sse},         {"message", check_message},
        {"framing", check_framing}, {"problems", check_problems},
        {"report", check_report},   {"terminal", check_terminal},
        {"small", check_small},     {"responses", check_responses},
        {"gemini", check_gemini},   {"chat", check_chat},
        {"mcp", check_mcp},         {"conversation", check_conversation}};
    return all;
}

} // namespace mathsolver::fuzz
