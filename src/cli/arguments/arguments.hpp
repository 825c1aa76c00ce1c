#pragma once

#include <mathsolver/batch.hpp>
#include <mathsolver/options.hpp>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mathsolver::cli {

struct Arguments {
    std::string command; ///< `prompt` if none is given, nor a question.
    std::vector<std::string> operands;
    Options options;
    std::set<std::string> flags; ///< The names of those that were given, as in `--model`.
    bool json = false;
    bool verbose = false;
    bool approve = false;
    bool resume = false; ///< `--continue`.

    std::optional<std::string> answer;  ///< For `check`.
    std::optional<std::string> working; ///< For `check` too: a file's name.
    std::optional<std::string> sheet;   ///< As is this.
    FieldNames fields;                  ///< For `grade` and `batch`.
    BatchOptions batch;
    bool dry_run = false;
    bool live = false; ///< For `doctor`, as is the next.
    bool fix = false;

    /// Set by --help and the like: print this, and do nothing else.
    std::optional<std::string> message;
};

/// A flag beats the environment, which beats the config file. Throws Error for bad usage.
Arguments read_arguments(std::vector<std::string> words);

} // namespace mathsolver::cli
