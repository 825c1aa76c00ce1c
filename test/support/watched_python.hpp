#pragma once

#include "cas/python.hpp"
#include "support/harness.hpp"

namespace mathsolver::test {

/// The real Python, behind a script that notes each start and each request.
class WatchedPython {
public:
    WatchedPython() {
        std::ignore = folder_.write("python.log", "");
        std::ignore = folder_.write("python.starts", "");
        path = folder_.write("python", "#!/bin/sh\necho $$ >> \"$0.starts\"\n"
                                       "tee -a \"$0.log\" | '" +
                                           cas::find_python(Options()).string() + "' \"$@\"\n");
        fs::permissions(path, fs::perms::owner_all);
    }

    [[nodiscard]] std::size_t requests(const std::string& op) const {
        return occurrences(read_file(folder_.path() / "python.log"), "\n{\"op\":\"" + op + "\"");
    }

    /// The id of each process, a line each.
    [[nodiscard]] std::string processes() const {
        return read_file(folder_.path() / "python.starts");
    }
    [[nodiscard]] std::size_t starts() const { return occurrences(processes(), "\n"); }

    fs::path path;

private:
    TempFolder folder_;
};

} // namespace mathsolver::test
