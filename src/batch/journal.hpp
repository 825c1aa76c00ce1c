#pragma once

#include "base/async/task.hpp"
#include "base/json.hpp"
#include "batch/line_file.hpp"

#include <mathsolver/solution.hpp>

#include <deque>
#include <unordered_map>

namespace mathsolver::batch {

/// A hash of a problem's text, its sample number and the settings.
using Key = std::uint64_t;

/// The start of the text's SHA-256: the same in every version and on every machine.
Key digest(std::string_view text);
std::string to_text(Key key);

/// Throws Error if a later version wrote this part of the batch in `folder`.
void refuse_later_format(const json::value& stored, const std::filesystem::path& folder);

/// What the grader made of a result.
struct Mark {
    bool correct = false;
    bool first_correct = false;
    std::optional<std::string> given; ///< The answer that it compared.
    bool unreadable = false;
};

/// The outcome of a problem's majority vote.
struct StoredVote {
    std::size_t winner = 0; ///< Its place among the problem's results, from 0.
    std::size_t votes = 0;
};

/// The append-only log of a batch's results, each durable from the moment it is finished. Memory
/// holds only an index.
class Journal {
public:
    struct Entry {
        Span span;
        double cost = 0;    ///< Of all tries.
        Key graded_for = 0; ///< The expected answer and the rules that its mark is about.
        std::uint32_t address = 0;
        std::uint16_t file = 0;
        std::uint16_t tries = 0;
        bool done = false; ///< See is_done().
        bool tried_in_this_run = false;
        bool correct = false;
        bool first_correct = false;
        bool unreadable = false;
    };

    /// Appends to `own`, and also reads the other shards' journals beside it. Blocks.
    explicit Journal(const std::filesystem::path& own);

    /// Null if nothing is known. A finished result is never replaced by a failure.
    [[nodiscard]] const Entry* find(Key key) const;

    [[nodiscard]] Task<Solution> read(Entry entry) const;

    /// Of the server that gave the result. Empty if it is not known.
    [[nodiscard]] const std::string& address_of(const Entry& entry) const {
        return addresses_[entry.address];
    }

    /// Nothing unless `solution`, the key's result, was marked against this answer by these rules.
    /// The first release's marks have empty `rules`.
    [[nodiscard]] std::optional<Mark> find_mark(Key key, const Solution& solution,
                                                std::string_view expected,
                                                std::string_view rules) const;

    /// `key` is a digest of all that the vote depends on.
    [[nodiscard]] std::optional<StoredVote> find_vote(Key key) const;
    Task<> add_vote(Key key, StoredVote vote);

    Task<> add_result(Key key, const Solution& solution, std::string_view address);
    Task<> add_mark(Key key, const Solution& solution, std::string_view expected,
                    std::string_view rules, const Mark& mark);

    /// Blocks. Throws Error if the journal has been deleted.
    void require_in_place() const { files_.front().require_in_place(); }

    [[nodiscard]] bool try_lock() const { return files_.front().try_lock(true); }

private:
    void load(std::uint16_t file);
    Entry& note_result(Key key, std::uint16_t file, Span span, bool done, double cost,
                       std::string_view address);
    void note_mark(Key key, const json::value& line);
    Task<Span> append(std::string line);

    std::filesystem::path folder_;
    std::deque<LineFile> files_; ///< The first is our own.
    std::unordered_map<Key, Entry> index_;
    std::vector<std::string> addresses_{""};
    /// The few graded answers that are not their result's `answer`.
    std::unordered_map<Key, std::optional<std::string>> other_answers_;
    std::unordered_map<Key, StoredVote> votes_;
};

} // namespace mathsolver::batch
