#include "solver/conversation_file.hpp"

#include "base/os/atomic_file.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/read_file.hpp"
#include "base/text.hpp"
#include "record/layout.hpp"
#include "record/read_record.hpp"
#include "record/record.hpp"
#include "solver/conversation_damage.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

namespace mathsolver::solver {
namespace {

constexpr std::string_view conversations_folder = "conversations";

std::filesystem::file_time_type time_written(const std::filesystem::path& file) {
    std::error_code missing;
    return std::filesystem::last_write_time(file, missing);
}

std::string read_text(const std::filesystem::path& file) {
    return base::read_text_file(file, "the conversation", 1024);
}

Error damaged(const std::filesystem::path& file, std::string_view why) {
    return {
        ErrorKind::invalid_input,
        fmt::format("{} is damaged, or not a conversation: {}. Move it away, or start a new one.",
                    file.string(), why)};
}

std::size_t digest_of(std::string_view text) {
    return std::hash<std::string_view>()(text);
}

/// A lock on the file, unless another process has replaced it or is about to. The content decides,
/// because two writes within one tick of the file system's clock have the same time.
base::Descriptor lock_if_unchanged(const std::filesystem::path& file, std::size_t digest) {
    base::Descriptor lock(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    // Some cluster file systems have no locks, and do without.
    if (!lock.is_open() || (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)) {
        return {};
    }
    try {
        return digest_of(read_text(file)) == digest ? std::move(lock) : base::Descriptor();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::filesystem::path ConversationFile::latest_in(const std::filesystem::path& out) {
    std::filesystem::path latest;
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::directory_iterator(out / conversations_folder, missing)) {
        const auto& file = entry.path();
        if (file.extension() == ".json" && !file.filename().string().starts_with('.') &&
            (latest.empty() ||
             std::pair(time_written(file), file) > std::pair(time_written(latest), latest))) {
            latest = file;
        }
    }
    if (latest.empty()) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("There is no conversation to continue in {}. Start one by running "
                                "mathsolver with no question, or name its folder with --out.",
                                out.string()));
    }
    return latest;
}

SavedConversation ConversationFile::read(const std::filesystem::path& file) {
    const auto text = read_text(file);
    const auto stored = base::parse_json(text).value_or(nullptr);
    const auto format = base::integer_field(stored, "format");
    if (format > record::format_version) {
        throw Error(ErrorKind::invalid_input,
                    file.string() +
                        " was written by a later version of mathsolver. Use that version.");
    }
    SavedConversation conversation;
    conversation.id = base::string_field(stored, "id");
    if (!format || !base::is_id(conversation.id) || !base::field(stored, "solutions").is_array()) {
        throw damaged(file, stored.is_null() ? "it is not valid JSON"
                                             : "its format, id or solutions cannot be read");
    }
    for (const auto& result : base::array_field(stored, "solutions")) {
        conversation.solutions.push_back(record::read_result(result, file.parent_path()));
    }
    conversation.thread = base::field(stored, "thread");
    const Losses losses = losses_in(stored, conversation);
    if (!losses.damage.empty()) {
        throw damaged(file, losses.damage);
    }
    path_ = file;
    digest_ = digest_of(text);
    may_replace_ = !losses.has_unknown;
    return conversation;
}

void ConversationFile::write(const SavedConversation& conversation,
                             const std::filesystem::path& out) {
    const auto lock = lock_if_unchanged(path_, digest_);
    const bool is_ours = may_replace_ && lock.is_open();
    const record::Layout layout(out, conversation.solutions.front().problem,
                                std::chrono::system_clock::now());
    const auto wanted = is_ours ? path_ : out / conversations_folder / layout.record().filename();
    const auto folder = std::filesystem::absolute(wanted).lexically_normal().parent_path();

    base::JsonWriter stored;
    stored.open('{').name("format").value(record::format_version).name("id").text(conversation.id);
    stored.name("solutions").open('[');
    for (Solution solution : conversation.solutions) {
        // Each becomes relative to the folder, whichever way it was given.
        const auto anchor = [](std::filesystem::path& path) {
            path = path.empty() ? path : std::filesystem::absolute(path).lexically_normal();
        };
        anchor(solution.report);
        anchor(solution.record);
        std::ranges::for_each(solution.files, anchor, &File::path);
        record::write_result(stored.open('{'), solution, folder);
        stored.close('}');
    }
    stored.close(']').name("thread").value(conversation.thread).close('}');

    const auto text = std::move(stored).finish() + "\n";
    base::AtomicFile file(folder);
    file.append(text);
    if (is_ours) {
        file.publish_over(path_);
    } else {
        path_ = file.publish_near(wanted);
    }
    digest_ = digest_of(text);
    may_replace_ = true;
}

} // namespace mathsolver::solver
