#include "cli/terminal/line_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>

namespace mathsolver::cli {
namespace {

const Key interrupt_key{Key::Kind::character, control('C')};

/// Lets libedit tell the words of any script apart on this thread, whatever the user's locale.
class Utf8Locale {
public:
    Utf8Locale() : locale_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)) {
        if (locale_ == nullptr) { // As on older releases of macOS.
            locale_ = ::newlocale(LC_CTYPE_MASK, "en_US.UTF-8", nullptr);
        }
        ::uselocale(locale_);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() {
        if (locale_ != nullptr) {
            ::uselocale(LC_GLOBAL_LOCALE);
            ::freelocale(locale_);
        }
    }

private:
    locale_t locale_;
};

} // namespace

LineEditor::LineEditor(Console::Channel& screen, std::filesystem::path history_file, Hooks hooks)
    : screen_(screen), hooks_(std::move(hooks)),
      thread_([this, file = std::move(history_file)] { run(file); }) {}

LineEditor::~LineEditor() {
    closing_ = true;
    keyboard_.wake();
    thread_.join();
}

void LineEditor::ask(std::string prompt, bool is_question) {
    const std::scoped_lock lock(mutex_);
    withdrawn_ = false;
    request_ = Request{std::move(prompt), is_question};
    keyboard_.wake();
}

void LineEditor::withdraw() {
    withdrawn_ = true;
    keyboard_.wake();
}

void LineEditor::interrupt() {
    interrupted_ = true;
    keyboard_.wake();
}

void LineEditor::run(const std::filesystem::path& history_file) {
    const Utf8Locale locale;
    SavedHistory history(history_file);
    bool has_warned = false;
    while (const auto request = await_request()) {
        screen_.lend_line();
        const Entry entry = read_entry(*request, history);
        screen_.take_line_back();
        const bool is_kept = request->is_question && entry.kind == Entry::Kind::line;
        const std::string kept = is_kept ? hooks_.for_history(entry.text) : "";
        if (!kept.empty() && !history.add(kept) && !std::exchange(has_warned, true)) {
            screen_.print(
                fmt::format("⚠ The history cannot be saved in {}. XDG_STATE_HOME moves it.\n",
                            history_file.string()),
                Style::warning);
        }
        hooks_.on_entry(entry);
    }
}

std::optional<LineEditor::Request> LineEditor::await_request() {
    auto& keys = keyboard_.keys;
    while (!closing_) {
        // As at a shell, Ctrl-C also discards what was typed ahead of it.
        if (const auto last = std::find(keys.rbegin(), keys.rend(), interrupt_key);
            last != keys.rend()) {
            keys.erase(keys.begin(), last.base());
            hooks_.on_interrupt();
        }
        if (const std::scoped_lock lock(mutex_); request_) {
            return std::exchange(request_, std::nullopt);
        }
        await_keys();
    }
    return std::nullopt;
}

Entry LineEditor::read_entry(const Request& request, const SavedHistory& history) {
    auto& keys = keyboard_.keys;
    std::deque<Key> typed_ahead;
    if (!request.is_question) {
        typed_ahead.swap(keys);
    }
    LineEdit edit(screen_, buffer_, request.prompt, request.is_question ? &history : nullptr,
                  request.is_question ? &hooks_.complete : nullptr);
    buffer_.edit([&] {
        if (withdrawn_ || closing_ || keyboard_.hung_up) {
            return edit.end(Entry::Kind::end_of_input);
        }
        if (keys.empty()) {
            edit.draw();
            await_keys();
            return std::wstring();
        }
        const Key key = std::move(keys.front());
        keys.pop_front();
        return edit.press(key);
    });
    if (edit.entry().kind != Entry::Kind::interrupted) {
        keys.insert(keys.begin(), typed_ahead.begin(), typed_ahead.end());
    }
    return edit.entry();
}

void LineEditor::await_keys() {
    keyboard_.wait();
    if (interrupted_.exchange(false)) {
        keyboard_.keys.push_back(interrupt_key);
    }
}

} // namespace mathsolver::cli
