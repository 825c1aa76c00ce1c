#pragma once

#include <string>
#include <string_view>

namespace mathsolver::net {

/// Writes a `multipart/form-data` body: any fields, then one file. The body is `before_file(…)`,
/// the file's bytes, and `after_file()`.
class Multipart {
public:
    Multipart();

    [[nodiscard]] std::string content_type() const;
    void add_field(std::string_view name, std::string_view value);
    [[nodiscard]] std::string before_file(std::string_view field, std::string_view file_name,
                                          std::string_view media_type) const;
    [[nodiscard]] std::string after_file() const;

private:
    std::string boundary_;
    std::string fields_;
};

} // namespace mathsolver::net
