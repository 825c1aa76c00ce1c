#include "base/os/attached_path.hpp"

#include "base/os/platform.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"

#include <mathsolver/error.hpp>

#include <fmt/format.h>
#include <sys/stat.h>

namespace mathsolver::base {

AttachedPath AttachedPath::restored(const json::value& saved) {
    AttachedPath file(string_field(saved, "path"));
    file.stamp_ = string_field(saved, "stamp");
    file.is_restored_ = true;
    return file;
}

const std::filesystem::path& AttachedPath::open() {
    readable_size(path_, "the attachment");
    struct stat status{};
    ::stat(path_.c_str(), &status);
    const timespec time = modification_time(status);
    const auto stamp = fmt::format("{} {}.{:09}", status.st_size, time.tv_sec, time.tv_nsec);
    if (is_restored_ && stamp != stamp_) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("{} is not as it was when it was attached, so it was not sent "
                                "again. Attach it anew, or ask again without it.",
                                excerpt(path_.string(), 300)));
    }
    stamp_ = stamp;
    return path_;
}

json::object AttachedPath::saved() const {
    return {{"path", printable(path_.string())}, {"stamp", stamp_}};
}

} // namespace mathsolver::base
