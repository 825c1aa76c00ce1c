#include "base/os/file_writer.hpp"

#include "base/async/blocking.hpp"

namespace mathsolver::base {

FileWriter FileWriter::in_memory(std::uint64_t limit) {
    FileWriter writer{std::filesystem::path()};
    writer.memory_limit_ = limit;
    return writer;
}

Task<> FileWriter::append(std::string_view bytes) {
    constexpr std::size_t signature_size = 16;
    // Most plots fit, and then cost one trip to a helper thread in all.
    constexpr std::size_t buffer_size = std::size_t{256} << 10;

    if (memory_limit_ && size_ + bytes.size() > *memory_limit_) {
        throw Error(ErrorKind::output, "It does not fit in the memory that is allowed for a "
                                       "solve's files. Ask for less, or have them stored.");
    }
    signature_ += bytes.substr(0, signature_size - signature_.size());
    size_ += bytes.size();
    buffer_.reserve(buffer_size / 4); // Spares most plots the copies of a growing string.
    buffer_ += bytes;
    if (!memory_limit_ && buffer_.size() >= buffer_size) {
        const std::function<void()> work = [this] { flush(); };
        co_await run_blocking(work);
    }
}

void FileWriter::restart() {
    *this = memory_limit_ ? in_memory(*memory_limit_) : FileWriter(folder_);
}

std::string FileWriter::take() {
    buffer_.shrink_to_fit();
    return std::exchange(buffer_, "");
}

Task<std::filesystem::path> FileWriter::publish_near(std::filesystem::path wanted) {
    const std::function<void()> work = [&] {
        wanted = flush().publish_near(wanted);
        file_.reset();
    };
    co_await run_blocking(work);
    co_return wanted;
}

Task<> FileWriter::publish_over(std::filesystem::path path) {
    const std::function<void()> work = [&] {
        flush().publish_over(path);
        file_.reset();
    };
    co_await run_blocking(work);
}

AtomicFile& FileWriter::flush() {
    if (!file_) {
        file_ = std::make_unique<AtomicFile>(folder_);
    }
    file_->append(buffer_);
    buffer_.clear();
    return *file_;
}

} // namespace mathsolver::base
