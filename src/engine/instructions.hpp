#pragma once

#include <mathsolver/options.hpp>

namespace mathsolver::engine {

/// What a model is told to do: our own prompt, or the user's template.
class Instructions {
public:
    /// Reads the template, if there is one. Throws Error if it cannot be used.
    explicit Instructions(const Options& options);

    [[nodiscard]] const std::string& system() const { return system_; }

    /// The question as the model gets it.
    [[nodiscard]] std::string around(const std::string& question) const;

private:
    std::string system_;
    std::string frame_; ///< A template that holds the question. The system prompt must not vary.
};

} // namespace mathsolver::engine
