#pragma once

#include "batch/rows.hpp"

// Finding a row's fields by the names that people give them.
namespace mathsolver::batch {

/// Ignores case, spaces and punctuation, so `Expected Answer` is `expected_answer`.
bool same_name(std::string_view one, std::string_view other);

/// The field with the earliest of the names. Dots lead into nested objects and lists.
const json::value* find_field(const json::value& row, const Names& names);

/// A field as text. A list's items are joined by commas, and null is empty.
std::string field_text(const json::value& value);

// The name that the user chose, or else the usual ones.
Names id_names(const std::string& chosen);
Names problem_names(const std::string& chosen);
Names expected_names(const std::string& chosen);

Names joined(const std::vector<Names>& lists);

/// The names that a row does have, for an error message.
std::string list_fields(const json::value& row);

} // namespace mathsolver::batch
