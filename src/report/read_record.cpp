#include "report/read_record.hpp"

#include "report/record.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace mathsolver::report {

Solution read_record(const std::filesystem::path& file) {
    const auto unreadable = [&](std::string_view why) {
        return Error(ErrorKind::invalid_input, fmt::format("{} {}.", file.string(), why));
    };
    std::ifstream stream(file, std::ios::binary);
    if (std::error_code error; !stream || std::filesystem::is_directory(file, error)) {
        throw unreadable("cannot be read. Name a file from the records folder");
    }
    std::ostringstream text;
    if (stream >> std::ws; stream.peek() == '{') {
        text << stream.rdbuf();
    }
    const json::value record = base::parse_json(text.view()).value_or(nullptr);
    const auto format = base::integer_field(record, "format");
    if (format > format_version) {
        throw unreadable("was written by a later version of mathsolver. Use that version");
    }
    if (!format || !base::field(record, "runs").is_array()) {
        throw unreadable("is not a record. Name a .json file from the records folder");
    }

    Solution solution;
    solution.record = file;
    solution.problem = base::string_field(record, "problem");
    solution.messages = base::array_field(record, "messages");
    for (const auto& stored : base::array_field(record, "runs")) {
        Run& run = solution.runs.emplace_back();
        run.language = base::string_field(stored, "language");
        run.code = base::string_field(stored, "code");
        run.output = base::string_field(stored, "output");
        if (const auto code = base::integer_field(stored, "exit_code")) {
            run.exit_code = static_cast<int>(*code);
        }
    }
    return solution;
}

} // namespace mathsolver::report
