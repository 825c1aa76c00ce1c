#pragma once

#include <cstdint>

// The heap and the clock that QuickJS is given in place of the real ones.
namespace mathsolver::interpreter {

/// An allocation that would pass `limit` bytes in all ends the process, after it has said "full".
/// QuickJS's own limit is an exception, which a script could catch.
void limit_heap(std::int64_t limit);
std::int64_t heap_in_use();

/// What QuickJS takes for the time from now on. It seeds Math.random from that.
void show_time(std::int64_t seconds);

} // namespace mathsolver::interpreter
