#pragma once

#include "input/byte_source.hpp"
#include "input/limits.hpp"

#include <iconv.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace mathsolver::input {

/// A text file with any line ending, read in constant memory as UTF-8 with `\n`. Unless its
/// encoding is named, it is UTF-8, UTF-16 or Windows-1252. Blocks. Throws Error with
/// ErrorKind::invalid_input.
class TextSource {
public:
    /// `-` is standard input.
    explicit TextSource(const std::filesystem::path& file, ReadOptions options = {});
    TextSource(const TextSource&) = delete;
    TextSource& operator=(const TextSource&) = delete;
    ~TextSource() = default;

    /// At least `size` bytes of what is unread, or all that is left. Valid until the next call.
    std::string_view peek(std::size_t size);

    /// The same, but from a pipe only what has arrived, once that holds a whole line.
    std::string_view peek_arrived(std::size_t size);
    void skip(std::size_t size);
    std::optional<char> get();

    /// The next line without its newline.
    std::optional<std::string> get_line();

    /// Of the next unread byte, from 1.
    [[nodiscard]] std::size_t line() const { return line_; }

    /// Counts a problem or an answer, and throws if the file exceeds its limits.
    void count_entry(std::size_t line, std::size_t size);

    /// Line 0 stands for the whole file.
    [[noreturn]] void fail(std::size_t line, std::string_view problem) const;
    void warn(std::size_t line, std::string_view problem) const;

    /// `json` or `table` if the file is a binary one of that kind, or else empty.
    [[nodiscard]] std::string_view rendered_as() const { return bytes_->rendered_as(); }

private:
    using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

    bool read_more();
    void refuse_markup(const std::filesystem::path& file);
    void detect_encoding();
    void use_encoding(const std::string& name);
    [[nodiscard]] std::string placed(std::size_t line, std::string_view problem) const;
    void decode();
    void append_text(std::string_view text);
    [[noreturn]] void fail_at_end(std::string_view problem) const;

    std::string name_;
    ReadOptions options_;
    std::unique_ptr<ByteSource> bytes_;
    Converter converter_{nullptr, ::iconv_close};
    std::string encoding_;
    std::string raw_;
    std::string text_;
    std::size_t position_ = 0;
    std::size_t line_ = 1;
    std::size_t size_read_ = 0;
    std::size_t entries_ = 0;
    std::size_t size_of_entries_ = 0;
    bool only_ascii_so_far_ = true;
    bool after_carriage_return_ = false;
    bool at_end_ = false;
};

} // namespace mathsolver::input
