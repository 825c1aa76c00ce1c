#pragma once

#include "base/async/semaphore.hpp"
#include "base/async/task_group.hpp"
#include "engine/engine.hpp"
#include "record/layout.hpp"

namespace mathsolver::solver {

/// Saves an engine's files as tasks of `group`, each on its own: one that fails costs no other.
class FileCollector final : public engine::FileSink {
public:
    FileCollector(base::TaskGroup& group, base::Semaphore& places, const record::Layout& layout,
                  const base::Progress& progress, const Options& options)
        : group_(group), places_(places), layout_(layout), progress_(progress), options_(options) {}

    void collect(std::string name, Fetch fetch) override;
    [[nodiscard]] std::size_t count() const override { return entries_.size(); }
    void keep_first(std::size_t count) override;
    void withdraw(std::string_view name) override;

    /// In the order they were made. Those still on their way have an error that says so.
    [[nodiscard]] std::vector<File> files() const;

    /// The names under which those that arrived were handed over. For hosted files, that is the id.
    [[nodiscard]] std::vector<std::string> origins_of_saved() const;

private:
    struct Entry {
        File file;
        std::string origin;
        std::size_t task = 0;
        bool withdrawn = false;
    };

    void withdraw(Entry& entry);
    Task<> save(std::shared_ptr<Entry> entry, Fetch fetch);
    Task<> write_to_disk(File& file, const Fetch& fetch);
    Task<> keep_in_memory(File& file, const Fetch& fetch);

    base::TaskGroup& group_;
    base::Semaphore& places_;
    const record::Layout& layout_;
    const base::Progress& progress_;
    const Options& options_;
    base::Semaphore memory_{1};
    std::vector<std::shared_ptr<Entry>> entries_;
};

} // namespace mathsolver::solver
