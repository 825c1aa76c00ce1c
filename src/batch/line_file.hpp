#pragma once

#include "base/descriptor.hpp"

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

// Everything here blocks, and throws Error with ErrorKind::output.
namespace mathsolver::batch {

struct Span {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
};

/// A file of lines that is only ever appended to. Several threads may use it at once.
class LineFile {
public:
    enum class Mode {
        read,
        append,  ///< Each line is on the disk when append() returns.
        scratch, ///< Has no name, so nothing is left of it however the process ends.
    };

    LineFile(const std::filesystem::path& path, Mode mode);

    /// A line that a crash or a full disk tore is left behind, and does not spoil the next.
    Span append(std::string_view line);

    /// Shorter at the end of the file.
    [[nodiscard]] std::string read(Span span) const;

    /// Does not block: nothing, unless the system has all of it in memory.
    [[nodiscard]] std::optional<std::string> read_if_cached(Span span) const;

    /// Takes the file's exclusive or shared lock until it is closed. False if another has it.
    [[nodiscard]] bool try_lock(bool exclusive) const;

private:
    void sync_up_to(std::uint64_t line);

    std::filesystem::path folder_;
    base::Descriptor file_;
    bool durable_;
    std::mutex appending_;
    std::uint64_t appended_ = 0; ///< A count of lines.
    std::mutex syncing_;
    std::uint64_t synced_ = 0;
};

class LineReader {
public:
    explicit LineReader(const LineFile& file) : file_(file) {}

    /// Valid until the next call.
    std::optional<std::string_view> next();

    /// Of the line that next() last gave.
    [[nodiscard]] Span span() const { return span_; }

private:
    const LineFile& file_;
    std::string buffer_;
    std::uint64_t buffer_offset_ = 0;
    std::size_t position_ = 0;
    Span span_;
};

} // namespace mathsolver::batch
