#pragma once

#include "cli/terminal/keyboard.hpp"
#include "cli/terminal/line_edit.hpp"

#include <atomic>
#include <mutex>
#include <thread>

namespace mathsolver::cli {

/// Reads entries from the terminal, on a thread of its own. Between entries it keeps what is typed
/// ahead, and watches for Ctrl-C.
class LineEditor {
public:
    /// All of these are called on the editor's thread.
    struct Hooks {
        std::function<void(Entry)> on_entry;
        std::function<void()> on_interrupt;                         ///< Ctrl-C between entries.
        std::function<std::string(const std::string&)> for_history; ///< Empty saves nothing.
        Completer complete;
    };

    /// Throws std::system_error if there can be no editing here.
    LineEditor(Console::Channel& screen, std::filesystem::path history_file, Hooks hooks);
    LineEditor(const LineEditor&) = delete;
    LineEditor& operator=(const LineEditor&) = delete;
    ~LineEditor();

    /// Starts an entry, of which `on_entry` will tell. One that is no question has no history, and
    /// is not answered by what was typed ahead.
    void ask(std::string prompt, bool is_question);

    /// Ends the entry that was asked for, as the end of input.
    void withdraw();

    /// As if Ctrl-C had been pressed.
    void interrupt();

private:
    struct Request {
        std::string prompt;
        bool is_question = true;
    };

    void run(const std::filesystem::path& history_file);
    std::optional<Request> await_request();
    Entry read_entry(const Request& request, const SavedHistory& history);
    void await_keys();

    Console::Channel& screen_;
    Hooks hooks_;
    EditBuffer buffer_;
    Keyboard keyboard_;
    std::mutex mutex_;
    std::optional<Request> request_;
    std::atomic<bool> withdrawn_ = false;
    std::atomic<bool> interrupted_ = false;
    std::atomic<bool> closing_ = false;
    std::thread thread_;
};

} // namespace mathsolver::cli
