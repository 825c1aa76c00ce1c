#pragma once

#include "base/async/task.hpp"
#include "base/os/atomic_file.hpp"

#include <memory>

namespace mathsolver::base {

/// An AtomicFile for coroutines: constant memory, with the disk touched on helper threads.
class FileWriter {
public:
    explicit FileWriter(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// One that never touches the disk. append() throws Error rather than hold more than `limit`.
    static FileWriter in_memory(std::uint64_t limit);

    Task<> append(std::string_view bytes);

    /// Forgets what was appended.
    void restart();

    /// See AtomicFile::publish_near.
    Task<std::filesystem::path> publish_near(std::filesystem::path wanted);

    /// See AtomicFile::publish_over.
    Task<> publish_over(std::filesystem::path path);

    /// For one in memory, in place of publishing.
    std::string take();

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// The first few bytes, which tell a file's type.
    [[nodiscard]] std::string_view signature() const { return signature_; }

private:
    AtomicFile& flush();

    std::filesystem::path folder_;
    std::unique_ptr<AtomicFile> file_;
    std::string buffer_;
    std::string signature_;
    std::uint64_t size_ = 0;
    std::optional<std::uint64_t> memory_limit_;
};

} // namespace mathsolver::base
