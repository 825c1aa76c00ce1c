#include "base/character_set.hpp"
#include "base/text.hpp"
#include "input/fields.hpp"
#include "input/rows.hpp"

#include <algorithm>
#include <utility>

namespace mathsolver::input {
namespace {

/// Splits the input into top-level values, so that only one is in memory at a time.
class Splitter {
public:
    explicit Splitter(TextSource& source) : source_(source) {}

    /// Skips what lies between values. Returns the next character, or 0 at the end.
    char upcoming() {
        for (auto text = source_.peek(1); !text.empty(); text = source_.peek(1)) {
            if (text.starts_with("\xEF\xBB\xBF")) {
                source_.skip(3); // A byte-order mark, from concatenated files.
            } else if (base::is_space(text[0]) || text[0] == ',') {
                source_.skip(1);
            } else {
                return text[0];
            }
        }
        return 0;
    }

    Row take_value() {
        line_ = source_.line();
        text_.clear();
        int depth = 0;
        std::size_t values = 1;
        while (text_.empty() || depth > 0) {
            const char c = take();
            if (c == '"') {
                take_string();
            } else if (c == '-' || base::is_digit(c)) {
                take_number(c);
            } else {
                depth += static_cast<int>(c == '{' || c == '[');
                depth -= static_cast<int>(c == '}' || c == ']');
                values += static_cast<std::size_t>(c == ',' || c == '[' || c == '{');
                require_shape(depth, values);
                text_ += c;
            }
        }
        auto value = base::parse_json(text_);
        if (!value) {
            source_.fail(line_, "the entry that starts here is not valid JSON. Check its quotes "
                                "and commas, and that each LaTeX backslash is doubled");
        }
        return {line_, std::move(*value)};
    }

private:
    void require_shape(int depth, std::size_t values) const {
        if (std::cmp_greater(depth, base::max_json_depth)) {
            source_.fail(line_, "the entry that starts here is nested more than 128 deep. Check "
                                "its brackets");
        }
        if (values > max_row_values) {
            source_.fail(line_, "the entry that starts here has more than 10,000,000 values. "
                                "Leave out the fields that are not needed");
        }
    }

    char take() {
        const auto c = source_.get();
        if (!c) {
            source_.fail(line_, "the entry that starts here never ends. Check its brackets");
        }
        if (text_.size() >= max_row_size) {
            source_.fail(line_, "the entry that starts here is larger than 256 MiB. Check its "
                                "brackets, or give each problem a line of its own");
        }
        return *c;
    }

    /// Most of a string is copied in bulk.
    char take_after_plain_run() {
        static constexpr base::CharacterSet plain(
            [](char c) { return !base::is_one_of(c, "\"\\\n"); });
        const auto run = plain.start_of(source_.peek(1));
        text_ += run;
        source_.skip(run.size());
        return take();
    }

    void take_string() {
        text_ += '"';
        for (char c = take_after_plain_run(); c != '"'; c = take_after_plain_run()) {
            if (c == '\n') {
                source_.fail(source_.line() - 1,
                             "a string is not closed. Close it, or write its line break as \\n");
            }
            text_ += c;
            if (c == '\\') {
                text_ += take();
            }
        }
        text_ += '"';
    }

    void take_number(char first) {
        const auto ahead = source_.peek_arrived(4096);
        const auto rest = ahead.substr(0, ahead.find_first_not_of("0123456789+-.eE"));
        text_.append("\"").append(1, first).append(rest).append("\"");
        source_.skip(rest.size());
    }

    TextSource& source_;
    std::string text_;
    std::size_t line_ = 0;
};

/// The list in `{"name": "Sheet 3", "problems": [...]}`.
const json::array* wrapped_rows(const json::value& value, const Names& known) {
    if (!value.is_object() || find_field(value, known) != nullptr) {
        return nullptr;
    }
    const json::array* found = nullptr;
    for (const auto& member : value.get_object()) {
        const auto* list = member.value().if_array();
        if (list != nullptr && !list->empty() && find_field(list->front(), known) != nullptr) {
            return list;
        }
        found = member.key() == "problems" || member.key() == "questions" ? list : found;
    }
    return found;
}

} // namespace

bool looks_like_json(TextSource& source) {
    constexpr std::size_t sample = 4096;
    auto start = source.peek_arrived(sample);
    if (base::trim(start).size() < 2) {
        start = source.peek(sample);
    }
    const auto text = base::trim(start);
    const auto second = base::trim(text.substr(std::min<std::size_t>(text.size(), 1)));
    return (text.starts_with('{') || text.starts_with('[')) &&
           (second.starts_with('"') || second.starts_with('{') || second == "]");
}

void read_json_rows(TextSource& source, const Names& known, const RowHandler& on_row) {
    Splitter splitter(source);
    bool in_array = false;
    for (char c = splitter.upcoming(); c != 0; c = splitter.upcoming()) {
        if (c == (in_array ? ']' : '[')) {
            in_array = !in_array;
            source.skip(1);
            continue;
        }
        const Row row = splitter.take_value();
        if (const auto* rows = wrapped_rows(row.fields, known)) {
            std::ranges::for_each(*rows, [&](const auto& inner) { on_row({row.line, inner}); });
        } else {
            on_row(row);
        }
    }
    if (in_array) {
        source.fail(source.line(), "the file ends before its list does. It may have been cut "
                                   "short: copy it again, or add the closing ]");
    }
}

} // namespace mathsolver::input
