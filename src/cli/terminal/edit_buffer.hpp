#pragma once

#include "base/os/system.hpp"

#include <cstdio>
#include <functional>
#include <memory>
#include <string>

struct editline;

namespace mathsolver::cli {

/// libedit's line, with its Emacs keys. It is kept from the real terminal, because it draws wide
/// and combining characters wrongly, and would turn echo on between lines.
class EditBuffer {
public:
    /// Throws std::system_error if libedit cannot be set up.
    EditBuffer();

    /// Edits an empty line with the keys that `next_keys` gives, until it gives a newline. The
    /// other members are for it to call.
    void edit(const std::function<std::wstring()>& next_keys);

    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string before_cursor() const;

    void insert(std::string_view text);
    void replace(std::string_view text);

    // These take a letter with its accents, or a joined emoji, as one.
    void move_left();
    bool move_right();
    void erase_left();

    /// False if there is no such line.
    bool move_up();
    bool move_down();

private:
    static int read_key(editline* editor, wchar_t* key);
    [[nodiscard]] std::wstring_view left() const;
    [[nodiscard]] std::wstring_view right() const;
    [[nodiscard]] std::size_t column() const;
    void move(std::size_t back, std::size_t forth);
    void move_to_column(std::size_t wanted);

    base::PseudoTerminal stand_in_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> nowhere_;
    std::unique_ptr<editline, void (*)(editline*)> editor_;
    const std::function<std::wstring()>* next_keys_ = nullptr;
    std::wstring pending_;
};

} // namespace mathsolver::cli
