// The guards of the local sandbox. Each is tried on a canary or a listener of the test's own.

#include "base/text.hpp"
#include "sandbox/backends.hpp"
#include "sandbox/launcher.hpp"
#include "support/sandboxes.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <csignal>

namespace mathsolver::test {
namespace {

constexpr auto spawn_many = "python3 -c 'import os, time\nfor n in range(200):\n"
                            "  os.fork() or (time.sleep(5), os._exit(0)); print(n)'";

void prepend(Launch& launch, const std::vector<std::string>& words) {
    launch.command.insert(launch.command.begin(), words.begin(), words.end());
}

void succeed(const std::vector<std::string>& command) {
    Launch launch;
    launch.command = command;
    prepend(launch, {"/usr/bin/env"});
    Program program(launch);
    REQUIRE_MESSAGE(program.finish() == 0, program.err);
}

struct Local {
    Local() {
        // Open to all, so that only the sandbox keeps it from the code.
        fs::permissions(outside.path(), fs::perms::all);
        fs::permissions(canary, fs::perms::all);
    }
    Local(const Local&) = delete;
    Local& operator=(const Local&) = delete;
    ~Local() {
        if (sandbox) {
            loop.run(sandbox->close());
        }
    }

    Execution run(const std::string& command) {
        sandbox = sandbox
                      ? sandbox
                      : mathsolver::sandbox::open_with(launcher, loop.io.get_executor(), options);
        return loop.get(sandbox->execute(command, Seconds(30)));
    }

    /// Runs the test twice: started by bubblewrap, and forked from the template. Call it once the
    /// options are set.
    void in_both_ways() {
        SUBCASE("by bubblewrap") {
            REQUIRE(run("grep -c template /proc/1/cmdline").output == "0\n");
        }
        SUBCASE("from the template") {
            // These guards are the same whatever the template holds, and this one starts fast.
            if (options.python.empty()) {
                options.python = bare_python(projects);
            }
            launcher =
                std::make_shared<mathsolver::sandbox::Launcher>(loop.io.get_executor(), options);
            launcher->expect_many();
            REQUIRE(run("grep -c template /proc/1/cmdline").output == "1\n");
        }
    }

    [[nodiscard]] Launch exec(const std::string& command) const {
        return store.use_in(keyless_mathsolver_in(outside, {"sandbox", "exec", "--", command}));
    }

    SandboxStore store;
    TempFolder outside;
    TempFolder projects;
    fs::path canary = outside.write("canary", "secret-of-the-host");
    Loop loop;
    Options options;
    std::shared_ptr<mathsolver::sandbox::Launcher> launcher;
    std::shared_ptr<Sandbox> sandbox;
};

} // namespace

TEST_CASE_FIXTURE(Local, "guard: there is no network") {
    in_both_ways();
    const Server listener([](const HttpRequest&, Peer& peer) { peer.respond(200, ""); },
                          Certificate::none);
    const auto attempt =
        run(fmt::format("python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {}))'",
                        listener.port()));
    CHECK(attempt.output == Has("ConnectionRefusedError"));
    CHECK(listener.connections() == 0);
}

TEST_CASE_FIXTURE(Local, "guard: the host's files and processes are out of sight") {
    in_both_ways();
    CHECK(run("cat " + canary.string()).output == Has("No such file"));
    CHECK(run("ls -d /var /run /etc/shadow 2>/dev/null").output == "");
    CHECK(run("grep -l mathsolver_test[s] /proc/*/cmdline").output == "");
}

TEST_CASE_FIXTURE(Local, "guard: only its own folders can be written") {
    in_both_ways();
    CHECK(run("for f in / /dev /usr /etc /opt/python/lib ~ /tmp; do touch $f/x 2>&1 | "
              "grep -c Read-only; done; grep -c ' /proc ro,' /proc/self/mountinfo")
              .output == "1\n1\n1\n1\n1\n0\n0\n1\n");
    CHECK(run("head -c 100M /dev/zero > /dev/shm/x").output == Has("No space left"));
}

TEST_CASE_FIXTURE(Local, "guard: of a private virtual environment, only the libraries are seen") {
    const TempFolder home;
    const fs::path venv = home.path() / "project";
    succeed({"python3", "-m", "venv", "--without-pip", venv});
    const fs::path packages = fs::directory_iterator(venv / "lib")->path() / "site-packages";
    fs::permissions(packages, fs::perms::all);
    fs::copy_file(home.write("mine.py", "print('imported')"), packages / "mine.py");
    fs::copy_file(canary, venv / "canary");
    fs::permissions(home.path(), fs::perms::owner_all);
    options.python = venv / "bin" / "python";
    in_both_ways();

    CHECK(run("python3 -c 'import mine'").output == "imported\n");
    CHECK(run("cd /opt/python/lib/*/site-packages && touch x").output == Has("Read-only"));
    CHECK(run("find /opt /tmp /home -name canary").output == "");
}

TEST_CASE_FIXTURE(Local, "guard: no variable and no descriptor is inherited") {
    Launch launch = exec("env; cat /proc/*/environ; ls -l /proc/*/fd/; ls /proc/self/fd | xargs");
    // pip's variables do reach the process that starts the sandbox.
    launch.environment.insert(launch.environment.end(),
                              {"ANTHROPIC_API_KEY=canary-key", "PIP_CANARY=canary-pip"});
    prepend(launch, {"/bin/sh", "-c", R"(exec "$@" 7<canary)", "sh"});
    Program program(launch);
    program.finish();
    CHECK(program.out == Has("OUTPUT_DIR="));
    CHECK(program.out != Has("canary"));
    CHECK(program.out.ends_with("\n0 1 2 3\n"));
}

TEST_CASE_FIXTURE(Local, "guard: it has no privileges, and no hold on its supervisor") {
    in_both_ways();
    CHECK(run("grep CapEff /proc/self/status").output == "CapEff:\t0000000000000000\n");
    CHECK(run("unshare --user true").output == Has("unshare failed"));
    CHECK(run("ls /proc/1/fd/").output == Has("Permission denied"));
    run("echo kept > file; grep -q supervisor /proc/1/cmdline && for s in INT STOP KILL; do "
        "kill -$s 1; done");
    CHECK(run("cat file; grep -c supervisor /proc/1/cmdline").output == "kept\n1\n");

    struct stat status{};
    REQUIRE(::stat((fs::directory_iterator(store.path())->path() / "home/file").c_str(), &status) ==
            0);
    CHECK(status.st_uid != 0);
}

TEST_CASE_FIXTURE(Local, "guard: a link leads no transfer and no clean-up out") {
    in_both_ways();
    run(fmt::format("ln -s {} /tmp/file; ln -s {} /tmp/folder", canary.string(),
                    outside.path().string()));
    CHECK(loop.get(sandbox->download("/tmp/file")).error == "file_not_found");
    CHECK(loop.get(sandbox->download("/tmp/folder/canary")).error == "file_not_found");
    CHECK(loop.get(sandbox->upload("/tmp/file", "overwritten")).error != "");
    loop.run(sandbox->close());
    CHECK(store.is_empty());
    CHECK(read_file(canary) == "secret-of-the-host");
}

TEST_CASE_FIXTURE(Local, "guard: memory is limited, for one process and for all") {
    options.sandbox_memory = 256;
    const auto one = run("echo so far; python3 -c 'import mmap; mmap.mmap(-1, 300 << 20)'");
    CHECK(one.output.starts_with("so far\n"));
    CHECK(one.limit == "the sandbox's memory limit of 256 MiB");

    const auto all = run("echo so far; for i in 1 2 3; do python3 -c "
                         "'import time; x = b\"x\" * (110 << 20); time.sleep(20)' & done; wait");
    CHECK(all.output.starts_with("so far\n"));
    CHECK(all.limit == one.limit);
    CHECK(run("echo on").limit == "");
}

TEST_CASE_FIXTURE(Local, "guard: memory is limited in a fork of the template too") {
    options.sandbox_memory = 384;
    in_both_ways();
    const std::string limit = "the sandbox's memory limit of 384 MiB";
    CHECK(run("python3 -c 'import mmap; mmap.mmap(-1, 400 << 20)'").limit == limit);
    CHECK(run("for i in 1 2; do python3 -c "
              "'import time; x = b\"x\" * (200 << 20); time.sleep(20)' & done; wait")
              .limit == limit);
}

TEST_CASE_FIXTURE(Local, "guard: the disk is limited, however the space is taken") {
    options.sandbox_disk = 10;
    in_both_ways();
    const std::string limit = "the sandbox's disk limit of 10 MiB";
    CHECK(run("echo early > kept; truncate -s 11M one").limit == limit);
    CHECK(run("mkdir /tmp/d; head -c 6M /dev/zero > /tmp/d/a; chmod 0 /tmp/d").limit == "");
    CHECK(run("head -c 6M /dev/zero > b").limit == limit);
    CHECK(run("test $(wc -c < b) -lt 4200000 && rm b && cat kept").output == "early\n");
    CHECK(run("exec 3> c; rm c; head -c 6M /dev/zero >&3; sleep 20").limit == limit);
    CHECK(loop.get(sandbox->upload("/tmp/e", std::string(6 << 20, 'x'))).error == "disk_full");
}

TEST_CASE_FIXTURE(Local, "guard: processes are limited, and the sandbox goes on") {
    options.sandbox_processes = 20;
    in_both_ways();
    // Threads start too fast for the supervisor, so only the kernel's limit can stop these.
    const auto burst = run("python3 -c 'import _thread, time; _thread.stack_size(1 << 16)\n"
                           "for n in range(200): _thread.start_new_thread(time.sleep, (5,))'");
    CHECK(burst.exit_code != 0);
    CHECK(eventually([&] { return run("ulimit -Hu").output == "28\n"; }));

    const auto attempt = run(spawn_many);
    CHECK(attempt.limit == "the sandbox's process limit of 20");
    CHECK(attempt.output != Has("\n30\n"));
    const auto next = run("echo on");
    CHECK(next.output == "on\n");
    CHECK(next.limit == "");
}

TEST_CASE_FIXTURE(Local, "guard: it is the same for an ordinary user, even one with no home") {
    const fs::path program = outside.path() / "program";
    fs::copy_file(MATHSOLVER_PROGRAM, program);
    Launch launch =
        exec(fmt::format("cat {}; mkdir -p a/b; chmod 0 a; {}", canary.string(), spawn_many));
    launch.command[0] = program;
    launch.environment = {"XDG_STATE_HOME=/proc/not-writable", "TMPDIR=" + outside.path().string(),
                          "MATHSOLVER_PYTHON=/usr/bin/python3", "MATHSOLVER_SANDBOX_PROCESSES=20"};
    if (::geteuid() == 0) {
        prepend(launch, {"/usr/bin/setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"});
    }
    Program ordinary(launch);
    ordinary.finish();
    CHECK(ordinary.out == Has("No such file"));
    CHECK(ordinary.out != Has("\n30\n"));
    CHECK(ordinary.err == Has("process limit of 20"));
    CHECK(std::distance(fs::directory_iterator(outside.path()), {}) == 2);
}

TEST_CASE_FIXTURE(Local, "guard: nothing outlives the program, however it ends") {
    for (const int signal : {SIGINT, SIGKILL}) {
        CAPTURE(signal);
        // The shell does the sum, so that only the detached process bears this number.
        const int number = 9'000'000 + ::getpid();
        const std::string mark = std::to_string(number + 1);
        Program program(exec(fmt::format("setsid sleep $(({} + 1)) & sleep 600", number)));
        REQUIRE(eventually([&] { return is_running(mark); }));
        program.signal(signal);
        program.finish();
        CHECK(eventually([&] { return !is_running(mark) && store.is_empty(); }));
    }
}

TEST_CASE_FIXTURE(Local, "guard: where namespaces are forbidden it refuses, with the remedy") {
    const std::vector<std::string> forbidding = {
        "/usr/bin/env", "bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"};
    Launch launch = exec("touch " + (outside.path() / "ran").string());
    Launch doctor = store.use_in(keyless_mathsolver_in(outside, {"doctor", "--sandbox", "local"}));
    prepend(launch, forbidding);
    prepend(doctor, forbidding);

    Program refused(launch);
    CHECK(refused.finish() == 1);
    CHECK(refused.err == Has("forbids user namespaces"));
    CHECK_FALSE(fs::exists(outside.path() / "ran"));
    Program advice(doctor);
    CHECK(advice.finish() == 1);
    CHECK(advice.out == Has("apparmor_parser"));
    CHECK(advice.out == Has("seccomp=unconfined"));
}

TEST_CASE_FIXTURE(Local, "without bubblewrap it refuses") {
    Launch launch = exec("true");
    prepend(launch, {"/usr/bin/env", "PATH=/nowhere", "MATHSOLVER_PYTHON=/usr/bin/python3"});
    Program refused(launch);
    CHECK(refused.finish() == 1);
    CHECK(refused.err == Has("apt install bubblewrap"));
    CHECK(store.is_empty());
}

TEST_CASE_FIXTURE(Local, "cancelling a command kills it") {
    in_both_ways();
    run("true");
    const std::string slow = "sleep 612345";
    const std::string waits =
        "while grep -qs '61234[5]' /proc/*/cmdline; do sleep 0.05; done; echo gone";
    Execution ignored;
    loop.run(base::race(base::store_in(ignored, sandbox->execute(slow, Seconds(600))),
                        base::sleep_for(Seconds(0.3))));
    CHECK(run(waits).output == "gone\n");
}

TEST_CASE_FIXTURE(Local, "an idle sandbox is reclaimed, and the next use makes a new one") {
    options.sandbox_ttl = Seconds(0.3);
    CHECK(run("touch old; sleep 0.6; ls old").output == "old\n");
    CHECK(eventually([&] { return store.is_empty(); }));
    CHECK(run("ls old").output == Has("No such file"));
}

TEST_CASE_FIXTURE(Local, "packages are installed from outside, and are read-only inside") {
    std::ignore = outside.write("extra.py", "print('extra')");
    fs::create_directory(outside.path() / "extra-1.dist-info");
    std::ignore = outside.write("extra-1.dist-info/METADATA",
                                "Metadata-Version: 2.1\nName: extra\nVersion: 1\n");
    std::ignore =
        outside.write("extra-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n");
    std::ignore = outside.write("extra-1.dist-info/RECORD", "");
    succeed({"-C", outside.path(), "python3", "-m", "zipfile", "-c", "extra-1-py3-none-any.whl",
             "extra.py", "extra-1.dist-info"});
    const auto with_packages = [&](const std::string& list) {
        Launch launch = exec("python3 -c 'import extra'; touch /opt/packages/x");
        prepend(launch,
                {"/usr/bin/env", "PIP_NO_INDEX=1", "PIP_FIND_LINKS=" + outside.path().string(),
                 "XDG_CACHE_HOME=" + outside.path().string(),
                 "MATHSOLVER_SANDBOX_PACKAGES=" + list});
        Program program(launch);
        program.finish();
        return program.out + program.err;
    };
    const std::string output = with_packages("extra>=1,<2, extra");
    CHECK(output.starts_with("extra\n"));
    CHECK(output == Has("Read-only"));
    CHECK(with_packages("extra,absent") == Has("could not install extra, absent. Check"));
}

TEST_CASE_FIXTURE(Scene,
                  "a client that leaves after the greeting does not cost Python its variables") {
    const SandboxStore store;
    options.sandbox = "local";
    api.then(calls(
        {python("kept = 42"),
         shell("python3 -c \"import glob, select, socket; s = socket.socket(socket.AF_UNIX); "
               "s.connect(*glob.glob('/tmp/.mathsolver/*.socket')); select.select([s], [], [])\""),
         python("print(kept)")}));
    const Solution solution = solve();
    CHECK(solution.runs.at(1).exit_code == 0);
    CHECK(solution.runs.at(2).output == "42\n");
}

} // namespace mathsolver::test
