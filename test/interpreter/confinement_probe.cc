// `confinement_probe FILE` confines itself as the interpreter does, and says what it can still do.
// `confinement_probe --without-seccomp PROGRAM...` runs a program where it can enter no filter.

#include "interpreter/child/channel.hpp"
#include "interpreter/child/confinement.hpp"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cerrno>
#include <csignal>

namespace {

int run_without_seccomp(char** command) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    const scmp_arg_cmp sets_filter{0, SCMP_CMP_EQ, PR_SET_SECCOMP, 0};
    seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1, &sets_filter);
    seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0, nullptr);
    return seccomp_load(filter) == 0 ? ::execv(command[0], command) : 127;
}

void tell(const std::string& action, bool succeeded) {
    const char* outcome = succeeded ? "allowed" : (errno == EPERM ? "denied" : "failed");
    mathsolver::interpreter::send_bytes(action + " " + outcome + "\n");
}

bool can_map(std::size_t size, int protection) {
    return ::mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

} // namespace

int main(int count, char** arguments) {
    if (count > 2) {
        return run_without_seccomp(arguments + 2);
    }
    const char* file = arguments[1];
    const pid_t self = ::getpid();
    if (!mathsolver::interpreter::confine(std::size_t{256} << 20).empty()) {
        return 1;
    }
    const rlimit none{0, 0};
    tell("open", ::open(file, O_RDONLY) >= 0);
    tell("stat", ::access(file, F_OK) == 0);
    tell("unlink", ::unlink(file) == 0);
    tell("socket", ::socket(AF_UNIX, SOCK_STREAM, 0) >= 0);
    tell("fork", ::fork() >= 0);
    tell("exec", ::execv(file, arguments) == 0);
    tell("signal", ::kill(self, 0) == 0);
    tell("limits", ::setrlimit(RLIMIT_CORE, &none) == 0);
    tell("outlive", ::prctl(PR_SET_PDEATHSIG, 0) == 0);
    tell("stderr", ::write(STDERR_FILENO, "x", 1) == 1);
    tell("code", can_map(4096, PROT_READ | PROT_EXEC));
    tell("memory", can_map(4096, PROT_READ | PROT_WRITE));
    tell("much memory", can_map(std::size_t{512} << 20, PROT_READ | PROT_WRITE));
    ::_exit(0);
}
