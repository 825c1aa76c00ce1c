#pragma once

#include <string>
#include <string_view>

// The reading is the engine's or the check's own statement of a question. It is how a reader sees
// that a question was misread, so it is left out only where it plainly says nothing new.
namespace mathsolver::report {

/// Whether the two have the same words and symbols in the same order, but for spacing, spellings
/// that cannot change a meaning, and naming the only variable that there is.
bool repeats_question(std::string_view reading, std::string_view question);

/// A check's detail, taken apart at its "The question was read as: …".
struct DetailPieces {
    std::string_view finding;
    std::string_view reading;   ///< With those opening words.
    std::string_view afterword; ///< What a later stage added, such as a failed second opinion.
    bool is_reading_new = false;
};

/// `shown` is the reading that the report gives elsewhere, if it gives one.
DetailPieces pieces_of(std::string_view detail, std::string_view shown, std::string_view question);

} // namespace mathsolver::report
