#include "interpreter/child/confinement.hpp"

#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>

namespace mathsolver::interpreter {
namespace {

bool lower_limit(int resource, rlim_t wanted) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0) {
        return false;
    }
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, wanted);
    return ::setrlimit(resource, &limit) == 0;
}

bool enter_filter() {
    // An error rather than death, since C libraries differ in what they try and can do without.
    const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                        seccomp_release);
    bool is_whole = filter != nullptr;
    const auto allow = [&](int call, std::initializer_list<scmp_arg_cmp> conditions) {
        is_whole = is_whole && seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call,
                                                      static_cast<unsigned>(conditions.size()),
                                                      conditions.begin()) == 0;
    };
    allow(SCMP_SYS(read), {{0, SCMP_CMP_EQ, STDIN_FILENO, 0}});
    allow(SCMP_SYS(write), {{0, SCMP_CMP_EQ, STDOUT_FILENO, 0}});
    allow(SCMP_SYS(mmap), {{2, SCMP_CMP_MASKED_EQ, PROT_EXEC, 0},
                           {3, SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS | MAP_SHARED, MAP_ANONYMOUS}});
    for (const int call : {SCMP_SYS(brk), SCMP_SYS(mremap), SCMP_SYS(munmap),
                           SCMP_SYS(clock_gettime), SCMP_SYS(exit), SCMP_SYS(exit_group)}) {
        allow(call, {});
    }
    return is_whole && seccomp_load(filter.get()) == 0;
}

} // namespace

std::string confine(std::size_t address_space) {
    ::closefrom(STDERR_FILENO + 1);
    // A parent that has died already is noticed by the end of the input.
    if (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || !lower_limit(RLIMIT_AS, address_space) ||
        !lower_limit(RLIMIT_STACK, 8 << 20) || !lower_limit(RLIMIT_CORE, 0) ||
        !lower_limit(RLIMIT_FSIZE, 0) || !lower_limit(RLIMIT_NPROC, 0) ||
        !lower_limit(RLIMIT_NOFILE, 0)) {
        return std::string("its resources could not be limited: ") + std::strerror(errno);
    }
    // This call cannot fail unless the filter is at work.
    if (!enter_filter() || ::getppid() >= 0) {
        return "the kernel did not accept a seccomp filter";
    }
    return "";
}

} // namespace mathsolver::interpreter
