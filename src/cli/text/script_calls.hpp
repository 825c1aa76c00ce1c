#pragma once

#include <map>
#include <string>

namespace mathsolver::cli {

/// Counts the calls that one script makes. There may be hundreds, so only the first get a line.
class ScriptCalls {
public:
    // Each says whether this one is worth a line.
    bool start(const std::string& name);
    bool finish(bool failed);

    /// For the tick, as in "37 of 40 calls done". Empty before the first.
    [[nodiscard]] std::string progress() const;

    /// As in "240 calls: 200 python, 40 read_file; 3 failed". Empty if each had its line.
    [[nodiscard]] std::string summary() const;

private:
    std::map<std::string, int> by_name_;
    int started_ = 0;
    int finished_ = 0;
    int failed_ = 0;
};

} // namespace mathsolver::cli
