#pragma once

#include "base/descriptor.hpp"

#include <mathsolver/options.hpp>

#include <optional>

// What this machine has asked providers for, so that a sandbox can be found after the process that
// made it was killed. Everything here blocks.
namespace mathsolver::sandbox {

/// It holds no credential.
struct Note {
    std::string name; ///< The user's, or else the same as `remote_name`.
    std::string remote_name;
    std::string provider;
    std::string endpoint;
    std::string image;
    std::string command;
    std::int64_t expires = 0; ///< In Unix time, unless it is renewed.

    /// If a later version wrote it, this says so, and nothing else but `name` is known.
    std::string refusal;

    void expire_in(Seconds time);
    [[nodiscard]] Seconds time_left() const;
};

/// Those that are damaged are passed over.
std::vector<Note> read_notes();

/// The folder of one sandbox's note. Its locks end with this object, or with the process. Taking
/// one throws Error if a later version wrote the note.
class LedgerEntry {
public:
    explicit LedgerEntry(const Note& note);

    /// Marks it as in use, beside other users. False while it is being deleted.
    bool try_share();

    /// In order to delete it. False if it is in use.
    bool try_own();

    /// Once shared: of those who want one named sandbox, only one at a time may look and create.
    bool try_begin_start();
    void end_start() { starting_ = base::Descriptor(); }

    [[nodiscard]] std::optional<Note> read() const;
    void write(const Note& note) const;

    /// Removes the folder, unless somebody else is using it.
    void forget();

private:
    bool try_lock(int kind);

    std::filesystem::path folder_;
    base::Descriptor held_;
    base::Descriptor starting_;
};

} // namespace mathsolver::sandbox
