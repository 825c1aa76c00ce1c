#include "cli/text/keys.hpp"

#include "base/text.hpp"
#include "cli/text/cells.hpp"

#include <algorithm>

namespace mathsolver::cli {
namespace {

constexpr std::string_view paste_end = "\x1b[201~";

Key pasted(std::string_view bytes) {
    std::string text(bytes);
    base::replace_all(text, "\r\n", "\n");
    base::replace_all(text, "\r", "\n");
    return {Key::Kind::paste, 0, harmless(text)};
}

/// By what follows `ESC [` or `ESC O`.
void add_sequence(std::string_view name, std::vector<Key>& keys) {
    using base::is_one_of;
    const char last = name.back();
    if (const auto arrow = std::string_view("ABCDHF").find(last); arrow != std::string_view::npos) {
        const bool by_word = name.size() > 1 && is_one_of(last, "CD");
        keys.push_back(by_word ? Key{Key::Kind::meta, last == 'C' ? L'f' : L'b'}
                               : Key{Key::Kind::character, control("PNFBAE"[arrow])});
    } else if (is_one_of(name, {"1~", "7~", "4~", "8~"})) {
        keys.push_back({Key::Kind::character, control(is_one_of(name[0], "17") ? 'A' : 'E')});
    } else if (name == "3~") {
        keys.push_back({Key::Kind::erase_forward});
    } else if (is_one_of(name, {"13;2u", "27;2;13~"})) { // Shift-Enter
        keys.push_back(pasted("\n"));
    }
}

bool is_typed_text(const Key& key) {
    return key.kind == Key::Kind::character &&
           (key.code == '\t' || (key.code >= ' ' && key.code != 0x7F));
}

/// Each run of text with a line break inside it becomes one paste.
std::vector<Key> gather_pastes(const std::vector<Key>& keys) {
    const auto is_break = [](const Key& key) { return key.kind == Key::Kind::enter; };
    std::vector<Key> gathered;
    for (auto first = keys.begin(); first != keys.end();) {
        auto last = std::find_if(first, keys.end(), [&](const Key& key) {
            return !is_break(key) && !is_typed_text(key);
        });
        const auto first_break =
            std::find_if(std::find_if(first, last, is_typed_text), last, is_break);
        if (std::none_of(first_break, last, is_typed_text)) {
            last += last == first ? 1 : 0;
            gathered.insert(gathered.end(), first, last);
        } else {
            // A last line break of another kind than the rest is the Enter key.
            last -= is_break(last[-1]) && last[-1].text != first_break->text ? 1 : 0;
            std::wstring text;
            std::for_each(first, last,
                          [&](const Key& key) { text += is_break(key) ? L'\n' : key.code; });
            gathered.push_back(pasted(narrow(text)));
        }
        first = last;
    }
    for (Key& key : gathered) {
        key.text = is_break(key) ? "" : std::move(key.text);
    }
    return gathered;
}

} // namespace

std::vector<Key> KeyDecoder::feed(std::string_view burst) {
    held_ += burst;
    std::vector<Key> keys;
    std::string_view rest = std::string_view(held_).substr(0, whole_characters(held_));
    while (!rest.empty()) {
        const std::size_t used = read_key(rest, keys);
        if (used == 0) {
            break;
        }
        rest.remove_prefix(used);
    }
    held_.erase(0, static_cast<std::size_t>(rest.data() - held_.data()));
    return gather_pastes(keys);
}

std::vector<Key> KeyDecoder::give_up() {
    std::vector<Key> keys;
    if (pasting_) {
        keys.push_back(pasted(held_));
    }
    *this = KeyDecoder();
    return keys;
}

/// Returns how many bytes it used: none if more must come first.
std::size_t KeyDecoder::read_key(std::string_view bytes, std::vector<Key>& keys) {
    if (pasting_) {
        const auto end = bytes.find(paste_end, searched_);
        pasting_ = end == std::string_view::npos;
        searched_ = pasting_ ? bytes.size() - std::min(bytes.size(), paste_end.size()) : 0;
        if (pasting_) {
            return 0;
        }
        keys.push_back(pasted(bytes.substr(0, end)));
        return end + paste_end.size();
    }
    if (bytes[0] == '\x1b') {
        return read_escape(bytes, keys);
    }
    if (bytes[0] == '\r' || bytes[0] == '\n') {
        const auto line_break = bytes.substr(0, bytes.starts_with("\r\n") ? 2 : 1);
        keys.push_back({Key::Kind::enter, 0, std::string(line_break)});
        return line_break.size();
    }
    const auto character = base::first_characters(bytes, 1);
    if (character.size() == 1 || !harmless(character).empty()) {
        keys.push_back({Key::Kind::character, widen(character)[0]});
    }
    return character.size();
}

std::size_t KeyDecoder::read_escape(std::string_view bytes, std::vector<Key>& keys) {
    if (bytes.size() < 2) {
        return 0;
    }
    if (bytes[1] == '[' || bytes[1] == 'O') {
        const auto end = bytes.find_first_not_of("0123456789:;<=>?", 2);
        if (end == std::string_view::npos) {
            return 0;
        }
        if (bytes[end] < '@') {
            return end;
        }
        const auto name = bytes.substr(2, end - 1);
        pasting_ = name == "200~";
        add_sequence(name, keys);
        return end + 1;
    }
    if (bytes[1] == '\r' || bytes[1] == '\n') {
        keys.push_back(pasted("\n"));
    } else if (base::is_letter(bytes[1]) || bytes[1] == '\x7f') {
        keys.push_back(
            {Key::Kind::meta, static_cast<wchar_t>(static_cast<unsigned char>(bytes[1]))});
    } else {
        return 1;
    }
    return 2;
}

} // namespace mathsolver::cli
