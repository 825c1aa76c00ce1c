#include "cli/terminal/edit_buffer.hpp"

#include "cli/text/cells.hpp"

#include <histedit.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace mathsolver::cli {
namespace {

// Only the characters near the cursor are looked at, so that a key costs the same in a long line.
constexpr std::size_t longest_grapheme = 64;

std::size_t last_grapheme_length(std::wstring_view text) {
    const std::string end =
        narrow(text.substr(text.size() - std::min(text.size(), longest_grapheme)));
    return end.empty() ? 0 : widen(graphemes(end).back()).size();
}

} // namespace

// libedit edits only if it has a terminal, so it is given one of its own.
EditBuffer::EditBuffer()
    : stand_in_(base::open_pseudo_terminal()),
      nowhere_(std::fopen("/dev/null", "r+e"), std::fclose), editor_(nullptr, ::el_end) {
    if (nowhere_) {
        const int terminal = stand_in_.terminal.get();
        editor_.reset(::el_init_fd("mathsolver", nowhere_.get(), nowhere_.get(), nowhere_.get(),
                                   terminal, terminal, terminal));
    }
    if (!editor_) {
        throw std::system_error(errno, std::generic_category(), "libedit");
    }
    ::el_wset(editor_.get(), EL_EDITOR, L"emacs");
    ::el_wset(editor_.get(), EL_BIND, L"^W", L"ed-delete-prev-word", nullptr);
    ::el_wset(editor_.get(), EL_BIND, L"^U", L"vi-kill-line-prev", nullptr);
    ::el_wset(editor_.get(), EL_CLIENTDATA, this);
    ::el_wset(editor_.get(), EL_GETCFN, &read_key);
}

void EditBuffer::edit(const std::function<std::wstring()>& next_keys) {
    next_keys_ = &next_keys;
    int count = 0;
    ::el_wgets(editor_.get(), &count);
}

int EditBuffer::read_key(editline* editor, wchar_t* key) {
    void* data = nullptr;
    ::el_wget(editor, EL_CLIENTDATA, &data);
    auto& self = *static_cast<EditBuffer*>(data);
    while (self.pending_.empty()) {
        self.pending_ = (*self.next_keys_)();
    }
    *key = self.pending_.front();
    self.pending_.erase(0, 1);
    return 1;
}

std::wstring_view EditBuffer::left() const {
    const LineInfoW* line = ::el_wline(editor_.get());
    return {line->buffer, line->cursor};
}

std::wstring_view EditBuffer::right() const {
    const LineInfoW* line = ::el_wline(editor_.get());
    return {line->cursor, line->lastchar};
}

std::string EditBuffer::text() const {
    return narrow(left()) + narrow(right());
}

std::string EditBuffer::before_cursor() const {
    return narrow(left());
}

void EditBuffer::insert(std::string_view text) {
    ::el_winsertstr(editor_.get(), widen(text).c_str());
}

void EditBuffer::replace(std::string_view text) {
    move(0, right().size());
    ::el_deletestr(editor_.get(), static_cast<int>(left().size()));
    insert(text);
}

void EditBuffer::move(std::size_t back, std::size_t forth) {
    ::el_cursor(editor_.get(), static_cast<int>(forth) - static_cast<int>(back));
}

void EditBuffer::move_left() {
    move(last_grapheme_length(left()), 0);
}

bool EditBuffer::move_right() {
    const std::string next = narrow(right().substr(0, longest_grapheme));
    move(0, next.empty() ? 0 : widen(graphemes(next).front()).size());
    return !next.empty();
}

void EditBuffer::erase_left() {
    ::el_deletestr(editor_.get(), static_cast<int>(last_grapheme_length(left())));
}

std::size_t EditBuffer::column() const {
    return width_of(narrow(left().substr(left().rfind('\n') + 1)));
}

/// From the start of a line.
void EditBuffer::move_to_column(std::size_t wanted) {
    const std::string line = narrow(right().substr(0, right().find('\n')));
    std::size_t reached = 0;
    for (const auto grapheme : graphemes(line)) {
        reached += width_of(grapheme);
        move(0, reached <= wanted ? widen(grapheme).size() : 0);
    }
}

bool EditBuffer::move_up() {
    const auto line_break = left().rfind('\n');
    if (line_break == std::wstring_view::npos) {
        return false;
    }
    const std::size_t wanted = column();
    move(left().size(), left().substr(0, line_break).rfind('\n') + 1);
    move_to_column(wanted);
    return true;
}

bool EditBuffer::move_down() {
    const auto line_break = right().find('\n');
    if (line_break == std::wstring_view::npos) {
        return false;
    }
    const std::size_t wanted = column();
    move(0, line_break + 1);
    move_to_column(wanted);
    return true;
}

} // namespace mathsolver::cli
