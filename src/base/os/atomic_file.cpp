#include "base/os/atomic_file.hpp"

#include "base/os/platform.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace mathsolver::base {

namespace fs = std::filesystem;

void cannot_write(const fs::path& folder, int code) {
    const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
    throw WriteError(fmt::format("Cannot write to {} ({}). {} another folder with --out.",
                                 printable(folder.string()), std::generic_category().message(code),
                                 full ? "Free some space, or choose" : "Choose"),
                     code);
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        // Of a file that is in the way, libc++ says only that it exists.
        cannot_write(folder, error == std::errc::file_exists ? ENOTDIR : error.value());
    }
}

void write_all(const Descriptor& file, std::string_view bytes, const fs::path& folder) {
    while (!bytes.empty()) {
        const auto written = ::write(file.get(), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            cannot_write(folder, errno);
        }
    }
}

namespace {

Descriptor create_new(const fs::path& path) {
    return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

fs::path hidden_name_in(const fs::path& folder) {
    return folder / ("." + random_id() + ".part");
}

} // namespace

AtomicFile::AtomicFile(fs::path folder)
    : folder_(std::move(folder)), file_(create_unnamed(folder_)) {
    if (!file_.is_open() && !folder_.empty()) {
        make_folder(folder_);
        file_ = create_unnamed(folder_);
    }
    if (!file_.is_open()) {
        hidden_ = hidden_name_in(folder_);
        file_ = create_new(hidden_);
    }
    if (!file_.is_open()) {
        cannot_write(folder_, errno);
    }
}

AtomicFile::~AtomicFile() {
    if (!hidden_.empty() && !renamed_) {
        ::unlink(hidden_.c_str());
    }
}

void AtomicFile::append(std::string_view bytes) {
    write_all(file_, bytes, folder_);
}

void AtomicFile::sync() {
    if (const int error = std::exchange(synced_, true) ? 0 : sync_data(file_)) {
        cannot_write(folder_, error);
    }
}

void AtomicFile::publish_over(const fs::path& path) {
    sync();
    while (hidden_.empty()) { // A link replaces nothing.
        if (const auto name = hidden_name_in(folder_); link_as(name)) {
            hidden_ = name;
        }
    }
    if (::rename(hidden_.c_str(), path.c_str()) != 0) {
        cannot_write(path.parent_path(), errno);
    }
    renamed_ = true;
}

/// For a file with no name. False if that one is taken.
bool AtomicFile::link_as(const fs::path& path) {
    int error = link_unnamed(file_, path);
    if (error == ENOENT) {
        make_folder(path.parent_path());
        error = link_unnamed(file_, path);
    }
    if (error != 0 && error != EEXIST) {
        cannot_write(path.parent_path(), error);
    }
    return error == 0;
}

/// Unlike a plain rename, both ways refuse a name that exists. If false, `errno` says why.
bool AtomicFile::take_free_name(const fs::path& path) {
    errno = rename_if_free(hidden_, path);
    renamed_ = errno == 0;
    if (renamed_ || errno == EEXIST) {
        return renamed_;
    }
    make_folder(path.parent_path());
    return ::link(hidden_.c_str(), path.c_str()) == 0;
}

bool AtomicFile::publish_as(const fs::path& path) {
    sync();
    if (hidden_.empty()) {
        return link_as(path);
    }
    if (take_free_name(path)) {
        return true;
    }
    // Some file systems (FAT, network shares) have no links: reserve the name, then replace it.
    if (errno != EEXIST && create_new(path).is_open()) {
        if (::rename(hidden_.c_str(), path.c_str()) == 0) {
            return true;
        }
        const int code = errno;
        ::unlink(path.c_str());
        cannot_write(path.parent_path(), code);
    }
    if (errno != EEXIST) {
        cannot_write(path.parent_path(), errno);
    }
    return false;
}

fs::path AtomicFile::publish_near(const fs::path& wanted) {
    return claim_name(wanted, [this](const fs::path& path) { return publish_as(path); });
}

fs::path claim_name(const fs::path& wanted, const std::function<bool(const fs::path&)>& claim) {
    // Counting on for ever would be quadratic in a batch that writes one name a thousand times.
    constexpr int last_counted = 4;
    fs::path path = wanted;
    for (int number = 2; !claim(path); ++number) {
        const auto suffix =
            number <= last_counted ? std::to_string(number) : random_id().substr(0, 6);
        path.replace_filename(wanted.stem().string() + "_" + suffix + wanted.extension().string());
    }
    return path;
}

void require_writable(const fs::path& folder) {
    AtomicFile(folder).append("x");
}

} // namespace mathsolver::base
