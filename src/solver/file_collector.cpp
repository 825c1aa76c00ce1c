#include "solver/file_collector.hpp"

namespace mathsolver::solver {
namespace {

void remove_saved(const File& file) {
    std::error_code not_saved;
    std::filesystem::remove(file.path, not_saved);
}

} // namespace

void FileCollector::collect(std::string name, Fetch fetch) {
    const auto entry = entries_.emplace_back(std::make_shared<Entry>());
    entry->file.name = entry->origin = std::move(name);
    entry->file.error = "The work was stopped before it arrived.";
    entry->task = group_.spawn(save(entry, std::move(fetch)));
}

void FileCollector::keep_first(std::size_t count) {
    for (; entries_.size() > count; entries_.pop_back()) {
        withdraw(*entries_.back());
    }
}

void FileCollector::withdraw(std::string_view name) {
    const auto found =
        std::ranges::find_if(entries_, [&](const auto& entry) { return entry->file.name == name; });
    if (found != entries_.end()) {
        withdraw(**found);
        entries_.erase(found);
    }
}

void FileCollector::withdraw(Entry& entry) {
    entry.withdrawn = true;
    group_.cancel(entry.task);
    remove_saved(entry.file);
}

std::vector<File> FileCollector::files() const {
    std::vector<File> files;
    files.reserve(entries_.size());
    for (const auto& entry : entries_) {
        files.push_back(entry->file);
    }
    return files;
}

std::vector<std::string> FileCollector::origins_of_saved() const {
    std::vector<std::string> origins;
    for (const auto& entry : entries_) {
        if (!entry->file.error) {
            origins.push_back(entry->origin);
        }
    }
    return origins;
}

Task<> FileCollector::write_to_disk(File& file, const Fetch& fetch) {
    const auto place = co_await places_.acquire();
    base::FileWriter writer(layout_.root());
    co_await fetch(writer, file.name);
    file.path = co_await writer.publish_near(layout_.file(file.name, writer.signature()));
}

/// One at a time: a file that will prove too large must not take the room of another meanwhile.
Task<> FileCollector::keep_in_memory(File& file, const Fetch& fetch) {
    const auto turn = co_await memory_.acquire();
    const auto place = co_await places_.acquire();
    std::uint64_t room = static_cast<std::uint64_t>(options_.file_memory) << 20U;
    for (const auto& entry : entries_) {
        room -= entry->file.content ? entry->file.content->size() : 0;
    }
    auto writer = base::FileWriter::in_memory(room);
    co_await fetch(writer, file.name);
    file.content = writer.take();
}

Task<> FileCollector::save(std::shared_ptr<Entry> entry, Fetch fetch) {
    File& file = entry->file;
    try {
        if (options_.store) {
            co_await write_to_disk(file, fetch);
        } else {
            co_await keep_in_memory(file, fetch);
        }
        file.error.reset();
    } catch (const std::exception&) {
        const Error error = base::to_error(std::current_exception());
        if (error.kind() == ErrorKind::cancelled) {
            throw;
        }
        const auto& id = error.request_id();
        file.error = error.what() + (id.empty() ? "" : " Request id: " + id);
    }
    if (entry->withdrawn) {
        remove_saved(file); // It was already being published.
    } else {
        progress_.emit(FileFinished{file});
    }
}

} // namespace mathsolver::solver
