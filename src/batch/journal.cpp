#include "batch/journal.hpp"

#include "base/async/blocking.hpp"
#include "batch/outcome.hpp"
#include "record/read_record.hpp"
#include "record/record.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <charconv>
#include <utility>

namespace mathsolver::batch {
namespace {

namespace fs = std::filesystem;
using base::field;
using base::string_field;

Key from_text(std::string_view text) {
    Key key = 0;
    std::from_chars(text.data(), text.data() + text.size(), key, 16);
    return key;
}

Key marking_digest(std::string_view expected, std::string_view rules) {
    return digest(fmt::format("{}\n{}", rules, expected));
}

std::string result_entry(Key key, const Solution& solution, std::string_view address,
                         const fs::path& folder) {
    base::JsonWriter out;
    out.open('{').name("format").value(record::format_version).name("key").text(to_text(key));
    out.name("address").text_or_null(address);
    record::write_result(out.name("result").open('{'), solution, folder);
    return std::move(out.close('}').close('}')).finish();
}

} // namespace

void refuse_later_format(const json::value& stored, const fs::path& folder) {
    if (base::integer_field(stored, "format") > record::format_version) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("{} was written by a later version of mathsolver. Use that "
                                "version, or another --out.",
                                folder.string()));
    }
}

Key digest(std::string_view text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
    Key key = 0;
    for (std::size_t i = 0; i < sizeof key; ++i) {
        key = (key << 8) | hash[i];
    }
    return key;
}

std::string to_text(Key key) {
    return fmt::format("{:016x}", key);
}

Journal::Journal(const fs::path& own) : folder_(own.parent_path()) {
    files_.emplace_back(own, LineFile::Mode::append);
    std::vector<fs::path> others;
    for (const auto& entry : fs::directory_iterator(folder_)) {
        const auto name = entry.path().filename();
        if (name != own.filename() && name.string().starts_with("journal") &&
            name.extension() == ".jsonl") {
            others.push_back(entry.path());
        }
    }
    std::ranges::sort(others);
    for (const auto& other : others) {
        files_.emplace_back(other, LineFile::Mode::read);
        load(static_cast<std::uint16_t>(files_.size() - 1));
    }
    load(0); // Last, so that this shard's own results take precedence.
}

void Journal::load(std::uint16_t file) {
    LineReader reader(files_[file]);
    while (const auto text = reader.next()) {
        const auto line = base::parse_json(*text).value_or(nullptr); // Null if it is torn.
        refuse_later_format(line, folder_);
        const Key key = from_text(string_field(line, "key"));
        if (const auto& result = field(line, "result"); result.is_object()) {
            const auto& cost = field(result, "cost_usd");
            const bool done = is_done(record::read_status(result),
                                      string_field(field(result, "error"), "message"));
            note_result(key, file, reader.span(), done,
                        cost.is_number() ? cost.to_number<double>() : 0,
                        string_field(line, "address"));
        } else if (field(line, "correct").is_bool() && index_.contains(key)) {
            note_mark(key, line);
        } else if (const auto winner = base::integer_field(line, "winner"),
                   votes = base::integer_field(line, "votes");
                   winner >= 0 && votes > 0) {
            votes_[key] = {static_cast<std::size_t>(winner.value_or(0)),
                           static_cast<std::size_t>(votes.value_or(0))};
        }
    }
}

void Journal::note_mark(Key key, const json::value& line) {
    Entry& entry = index_.at(key);
    entry.graded_for = marking_digest(string_field(line, "expected"), string_field(line, "rules"));
    entry.correct = field(line, "correct") == true;
    entry.first_correct = field(line, "first_correct") == true;
    entry.unreadable = field(line, "unreadable") == true;
    other_answers_.erase(key);
    if (const auto* given = line.get_object().if_contains("given")) {
        auto& answer = other_answers_[key];
        if (given->is_string()) {
            answer.emplace(given->get_string());
        }
    }
}

Journal::Entry& Journal::note_result(Key key, std::uint16_t file, Span span, bool done, double cost,
                                     std::string_view address) {
    Entry& entry = index_[key];
    entry.cost += cost;
    ++entry.tries;
    if (done || !entry.done) {
        entry.span = span;
        entry.file = file;
        entry.done = done;
        entry.graded_for = 0;
        const auto known = std::ranges::find(addresses_, address);
        entry.address = static_cast<std::uint32_t>(known - addresses_.begin());
        if (known == addresses_.end()) {
            addresses_.emplace_back(address);
        }
    }
    return entry;
}

const Journal::Entry* Journal::find(Key key) const {
    const auto found = index_.find(key);
    return found == index_.end() ? nullptr : &found->second;
}

std::optional<Mark> Journal::find_mark(Key key, const Solution& solution, std::string_view expected,
                                       std::string_view rules) const {
    const Entry* entry = find(key);
    if (entry == nullptr || entry->graded_for != marking_digest(expected, rules)) {
        return std::nullopt;
    }
    const auto other = other_answers_.find(key);
    return Mark{entry->correct, entry->first_correct,
                other != other_answers_.end() ? other->second : solution.answer, entry->unreadable};
}

std::optional<StoredVote> Journal::find_vote(Key key) const {
    const auto found = votes_.find(key);
    return found == votes_.end() ? std::nullopt : std::optional(found->second);
}

Task<> Journal::add_vote(Key key, StoredVote vote) {
    std::string line = base::write_json(json::object{{"format", record::format_version},
                                                     {"key", to_text(key)},
                                                     {"winner", vote.winner},
                                                     {"votes", vote.votes}});
    co_await append(std::move(line));
}

Task<Solution> Journal::read(Entry entry) const {
    // Switching to a helper thread costs more than parsing the usual line does.
    constexpr std::uint32_t longest_quick_line = 32U << 10U;
    const LineFile& file = files_[entry.file];
    const auto cached =
        entry.span.size <= longest_quick_line ? file.read_if_cached(entry.span) : std::nullopt;
    Solution solution;
    const std::function<void()> parse = [&] {
        const auto line =
            base::parse_json(cached ? *cached : file.read(entry.span)).value_or(nullptr);
        solution = record::read_result(field(line, "result"), folder_);
    };
    if (cached) {
        parse();
    } else {
        co_await base::run_blocking(parse);
    }
    co_return solution;
}

Task<Span> Journal::append(std::string line) {
    Span span;
    LineFile& own = files_.front();
    const auto queued = own.queue(std::exchange(line, {}));
    const std::function<void()> work = [&] { span = own.append(queued); };
    co_await base::run_blocking(work);
    co_return span;
}

Task<> Journal::add_result(Key key, const Solution& solution, std::string_view address) {
    std::string line = result_entry(key, solution, address, folder_);
    const Span span = co_await append(std::move(line));
    note_result(key, 0, span, is_done(solution), solution.cost_usd.value_or(0), address)
        .tried_in_this_run = true;
}

Task<> Journal::add_mark(Key key, const Solution& solution, std::string_view expected,
                         std::string_view rules, const Mark& mark) {
    json::value line = json::object{{"format", record::format_version},
                                    {"key", to_text(key)},
                                    {"expected", expected},
                                    {"correct", mark.correct},
                                    {"first_correct", mark.first_correct},
                                    {"rules", rules}};
    if (mark.unreadable) {
        line.get_object()["unreadable"] = true;
    }
    if (mark.given != solution.answer) {
        line.get_object()["given"] = base::or_null(mark.given);
    }
    note_mark(key, line);
    std::string text = base::write_json(line);
    co_await append(std::move(text));
}

} // namespace mathsolver::batch
