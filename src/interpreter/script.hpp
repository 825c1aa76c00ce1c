#pragma once

#include "base/json.hpp"
#include "interpreter/result.hpp"

#include <set>

namespace mathsolver::interpreter {

/// What a script can call.
struct Bindings {
    struct Function {
        std::string name;  ///< The tool's.
        std::string alias; ///< In `tools`.
        bool parses;       ///< Whether a result that is a JSON object or array arrives as one.
    };

    std::vector<Function> tools;
    std::optional<int> tasks; ///< How many it may start. Empty if there is no task().
};

/// Of a bound tool, or of `task`.
struct Call {
    int id = 0;
    std::string name;
    json::value input; ///< An object, unless it could not be read.
};

/// Our account of one script: hears what the child says, and holds it to the limits. Does no I/O.
class Script {
public:
    Script(const Options& options, Bindings bindings);

    /// The request that starts it.
    [[nodiscard]] std::string opening(std::string_view code) const;

    /// False if the line makes no sense.
    bool hear(std::string_view verb, std::string_view payload);

    /// The child has done all that it can, which took `time`.
    void pause(Seconds time);

    /// The calls that it has made since this was last asked. None once it is over.
    std::vector<Call> take_calls() { return std::exchange(calls_, {}); }
    void note_answered(int id) { unanswered_.erase(id); }

    /// Ends it with an error that it cannot catch, unless it has one already.
    void stop(std::string_view error, std::string message);
    void time_out();

    [[nodiscard]] bool is_over() const { return is_over_; }
    [[nodiscard]] bool has_timed_out() const { return result_.error == "Timeout"; }
    [[nodiscard]] Seconds time_left() const { return time_left_; }
    [[nodiscard]] Result result() const;

private:
    bool hear_call(std::string_view payload);
    void add_to_console(std::string_view text);

    const Options& options_;
    Bindings bindings_;
    std::size_t longest_;
    Seconds time_left_;
    int calls_made_ = 0;
    int tasks_made_ = 0;
    std::size_t input_bytes_ = 0;
    std::vector<Call> calls_;
    std::set<int> unanswered_;
    Result result_;
    std::string console_cut_;
    bool is_over_ = false;
};

} // namespace mathsolver::interpreter
