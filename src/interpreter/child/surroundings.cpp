// The linker's --wrap sends QuickJS's calls here. Unlike the library's own hooks, that works alike
// with every release and with quickjs-ng, and leaves no way to the real clock.

#include "interpreter/child/surroundings.hpp"

#include "interpreter/child/channel.hpp"

#include <malloc.h>
#include <sys/time.h>

#include <ctime>
#include <limits>

namespace mathsolver::interpreter {
namespace {

std::int64_t bytes_allowed = std::numeric_limits<std::int64_t>::max();
std::int64_t bytes_in_use = 0;
std::int64_t time_shown = 0;

[[noreturn]] void give_up() {
    send_bytes("full\n");
    ::_exit(0);
}

std::int64_t footprint(void* block) {
    constexpr std::size_t header = sizeof(std::size_t);
    return block == nullptr ? 0 : static_cast<std::int64_t>(malloc_usable_size(block) + header);
}

void require_room(double bytes) {
    if (bytes > static_cast<double>(bytes_allowed - bytes_in_use)) {
        give_up();
    }
}

void* counted(void* block, bool was_wanted) {
    if (block == nullptr && was_wanted) {
        give_up();
    }
    bytes_in_use += footprint(block);
    return block;
}

} // namespace

void limit_heap(std::int64_t limit) {
    bytes_allowed = limit;
}

std::int64_t heap_in_use() {
    return bytes_in_use;
}

void show_time(std::int64_t seconds) {
    time_shown = seconds;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void* __real_malloc(std::size_t size);
void* __real_calloc(std::size_t count, std::size_t size);
void* __real_realloc(void* block, std::size_t size);
void __real_free(void* block);

void* __wrap_malloc(std::size_t size) {
    require_room(static_cast<double>(size));
    return counted(__real_malloc(size), size > 0);
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    require_room(static_cast<double>(count) * static_cast<double>(size));
    return counted(__real_calloc(count, size), count > 0 && size > 0);
}

void* __wrap_realloc(void* block, std::size_t size) {
    bytes_in_use -= footprint(block);
    require_room(static_cast<double>(size));
    return counted(__real_realloc(block, size), size > 0);
}

void __wrap_free(void* block) {
    bytes_in_use -= footprint(block);
    __real_free(block);
}

int __wrap_gettimeofday(timeval* time, void* /*zone*/) {
    *time = {time_shown, 0};
    return 0;
}

int __wrap_clock_gettime(clockid_t /*clock*/, timespec* time) {
    *time = {0, 0};
    return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace mathsolver::interpreter
