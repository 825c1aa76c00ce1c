"""The whole job by us and by clients on the official SDKs, against one server, in one run.

Arguments, if any, pick sections: `sdks` (under the system's OpenSSL configuration, against a plain
Python server), `sdks_bare` (OpenSSL's own defaults, a Go server), `linear`, `heartbeats`, `soak`,
`sandboxes`. BENCH_RUNS sets how many runs each median takes.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

import sandbox_batch
from clients import (
    CLIENTS,
    GO_HTTP2,
    OURS,
    RESULTS_ONLY,
    TOOLS,
    Cost,
    Server,
    Work,
    install,
    run,
    serving,
)
from harness import ROOT, environment

RUNS = int(os.environ.get("BENCH_RUNS", "5"))
ONE = Work()
LONG = Work(deltas=100_000, files=0)
FORMULAS = replace(LONG, formulas=1)
MANY = Work(solves=1000, jobs=64)
PACED = Work(solves=128, jobs=128, pace=10)
FAR = Work(files=8, latency=100)
OPEN = Work(solves=1000, jobs=1000, deltas=4, files=0, pace=400)


def medians(work: Work, server: Server, clients: Sequence[str] = CLIENTS) -> dict[str, Cost]:
    """The clients take turns, so that a slow spell of the machine falls on all."""
    clients = [client for client in clients if server.has_http2 or client != GO_HTTP2]
    rounds = [{client: run(client, work, server) for client in clients} for _ in range(RUNS)]
    costs = {
        client: Cost(*map(median, zip(*(vars(r[client]).values() for r in rounds), strict=True)))
        for client in clients
    }
    return {GO_HTTP2: costs["Go"]} | costs if "Go" in costs else costs


def print_row(name: str, unit: str, figure: Callable[[str], float], client: str = OURS) -> None:
    ours, go = figure(client), min(figure("Go"), figure(GO_HTTP2))
    scripted = min(figure("TypeScript"), figure("Python"))
    figures = (ours, go, figure("TypeScript"), figure("Python"))
    cells = " | ".join(f"{value:,.{1 if value < 100 else 0}f}" for value in figures)
    print(f"| {name}, {unit} | {cells} | {go / ours:.1f}× | {scripted / ours:.1f}× |", flush=True)


def sdks(server: Server) -> None:
    print("| Work | Ours | Go | TypeScript | Python | Against Go | Against the better other |")
    print("|---|---|---|---|---|---|---|")
    one = medians(ONE, server)
    print_row("One solve", "wall ms", lambda client: one[client].wall * 1000)
    long = medians(LONG, server)
    print_row("One stream of 100,000 deltas", "CPU ms", lambda client: long[client].cpu * 1000)
    dense = medians(FORMULAS, server)
    print_row("The same, a fifth of them formulas", "CPU ms", lambda c: dense[c].cpu * 1000)
    many = medians(MANY, server, [*CLIENTS, RESULTS_ONLY])
    print_row("1,000 solves, 64 at once", "CPU ms", lambda client: many[client].cpu * 1000)
    print_row("The same", "peak MiB", lambda client: many[client].mebibytes)
    print_row("With `--no-reports`", "CPU ms", lambda c: many[c].cpu * 1000, RESULTS_ONLY)
    paced = medians(PACED, server)
    print_row("128 solves at 10 ms an event", "CPU ms", lambda client: paced[client].cpu * 1000)
    far = medians(FAR, server)
    print_row("8 files at 100 ms a request", "wall ms", lambda client: far[client].wall * 1000)
    if server.has_http2:
        open_streams(server)


def open_streams(server: Server) -> None:
    all_open = medians(OPEN, server)
    idle = medians(replace(OPEN, solves=2, pace=0, jobs=2), server)
    print_row(
        "1,000 open streams",
        "KB each",
        lambda client: (all_open[client].mebibytes - idle[client].mebibytes) * 2**20 / 998e3,
    )


def linear(server: Server) -> None:
    print("| Ours, from | To | CPU | Peak memory |\n|---|---|---|---|")
    for name, small, large in (
        ("100,000 deltas | 1,000,000", LONG, replace(LONG, deltas=1_000_000)),
        ("1,000 solves | 10,000", MANY, replace(MANY, solves=10_000)),
        ("A tool input of 1 MB | 10 MB", Work(input=10**6), Work(input=10**7)),
        ("8 files | 80", Work(files=8), Work(files=80)),
        ("A file of 50 MB | 500 MB", Work(files=1, size=5 * 10**7), Work(files=1, size=5 * 10**8)),
    ):
        before, after = (medians(work, server, [OURS])[OURS] for work in (small, large))
        memory = f"{before.mebibytes:.1f} to {after.mebibytes:.1f} MiB"
        print(f"| {name} | {after.cpu / before.cpu:.1f} times | {memory} |", flush=True)


def in_one_process(work: Work, server: Server) -> None:
    with tempfile.TemporaryDirectory(dir=TOOLS) as folder:
        variables = environment(server.url) | {"MATHSOLVER_CA_FILE": server.authority}
        command = [ROOT / "build" / "many_solves", str(work.solves), str(work.jobs)]
        subprocess.run([*command, work.questions()[0]], cwd=folder, env=variables, check=True)


def heartbeats(server: Server) -> None:
    in_one_process(replace(OPEN, deltas=100, pace=100), server)


def soak(server: Server) -> None:
    in_one_process(Work(solves=100_000, jobs=64, deltas=30, files=1, size=1000), server)


def sandboxes(_: Server) -> None:
    sandbox_batch.main()


def main(wanted: list[str]) -> None:
    sections = {
        "sdks": sdks,
        "sdks_bare": sdks,
        "linear": linear,
        "heartbeats": heartbeats,
        "soak": soak,
        "sandboxes": sandboxes,
    }
    if not set(wanted) <= set(sections):
        sys.exit(__doc__)
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    install()
    with serving() as (plain, bare):
        for name in wanted or sections:
            print(flush=True)
            sections[name](plain if name == "sdks" else bare)


if __name__ == "__main__":
    main(sys.argv[1:])
