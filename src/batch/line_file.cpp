#include "batch/line_file.hpp"

#include "base/os/atomic_file.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"

#include <mathsolver/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <utility>

namespace mathsolver::batch {

LineFile::LineFile(const std::filesystem::path& path, Mode mode)
    : path_(path), folder_(path.parent_path()),
      file_(::open(path.c_str(),
                   O_CLOEXEC | (mode == Mode::read ? O_RDONLY : O_RDWR | O_CREAT | O_APPEND),
                   0666)),
      durable_(mode == Mode::append) {
    if (!file_.is_open()) {
        base::cannot_write(folder_, errno);
    }
    if (mode == Mode::scratch) {
        ::unlink(path.c_str());
    }
}

LineFile::Queued LineFile::queue(std::string_view line) {
    const std::scoped_lock lock(queueing_);
    if (!open_group_) {
        open_group_ = std::make_shared<Group>();
    }
    const Span span{open_group_->bytes.size(), static_cast<std::uint32_t>(line.size())};
    open_group_->bytes.append(line).push_back('\n');
    return {open_group_, span};
}

Span LineFile::append(const Queued& line) {
    const std::scoped_lock turn(writing_);
    Group& group = *line.group;
    if (!group.offset && !group.failure) {
        {
            const std::scoped_lock lock(queueing_);
            open_group_.reset();
        }
        try {
            group.offset = write(group.bytes);
        } catch (const std::exception& error) {
            group.failure = error.what(); // Another try could write some of the lines twice.
        }
    }
    if (!group.offset) {
        throw Error(ErrorKind::output, group.failure.value_or(""));
    }
    return {*group.offset + line.within_group.offset, line.within_group.size};
}

/// Returns where they begin.
std::uint64_t LineFile::write(std::string_view lines) {
    auto end = static_cast<std::uint64_t>(::lseek(file_.get(), 0, SEEK_END));
    if (const bool torn = durable_ && end > 0 && read({end - 1, 1}) != "\n"; torn) {
        base::write_all(file_, "\n", folder_);
        ++end;
    }
    base::write_all(file_, lines, folder_);
    if (const int error = durable_ ? base::sync_data(file_) : 0) {
        base::cannot_write(folder_, error);
    }
    if (durable_) {
        require_in_place();
    }
    return end;
}

void LineFile::require_in_place() const {
    struct stat named{};
    struct stat opened{};
    const bool is_gone = ::stat(path_.c_str(), &named) != 0
                             ? errno == ENOENT || errno == ENOTDIR || errno == ESTALE
                             : ::fstat(file_.get(), &opened) == 0 && opened.st_ino != named.st_ino;
    if (is_gone) {
        throw Error(ErrorKind::output,
                    fmt::format("{} was deleted or moved during the run, so the batch has stopped. "
                                "Put it back to resume. Without it, the same command solves every "
                                "problem again.",
                                base::printable(path_.string())));
    }
}

std::string LineFile::read(Span span) const {
    std::string bytes(span.size, '\0');
    ssize_t count = 0;
    do {
        count = ::pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(span.offset));
    } while (count < 0 && errno == EINTR);
    if (count < 0) {
        base::cannot_write(folder_, errno);
    }
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
}

std::optional<std::string> LineFile::read_if_cached(Span span) const {
    return base::read_if_cached(file_, span.offset, span.size);
}

bool LineFile::try_lock(bool exclusive) const {
    // Some cluster file systems have no locks. Refusing to run there would help nobody.
    return ::flock(file_.get(), (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 ||
           errno != EWOULDBLOCK;
}

std::optional<std::string_view> LineReader::next() {
    auto end = buffer_.find('\n', position_);
    while (end == std::string::npos) {
        buffer_offset_ += position_;
        buffer_.erase(0, std::exchange(position_, 0));
        const auto more = file_.read({buffer_offset_ + buffer_.size(), 64U << 10});
        if (more.empty() && buffer_.empty()) {
            return std::nullopt;
        }
        const std::size_t searched = buffer_.size();
        buffer_ += more.empty() ? "\n" : more; // A last line may lack only its newline.
        end = buffer_.find('\n', searched);
    }
    span_ = {buffer_offset_ + position_, static_cast<std::uint32_t>(end - position_)};
    return std::string_view(buffer_).substr(std::exchange(position_, end + 1), span_.size);
}

} // namespace mathsolver::batch
