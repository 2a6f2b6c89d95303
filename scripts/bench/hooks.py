"""A hook runs for every file that an agent reads, so it is measured beside the start of Node.js."""

import json
from pathlib import Path

from .data import RECORDS_PER_FILE, source_path
from .ours import COMMAND_RUNS, Bench
from .process import run
from .report import number, table
from .timing import Results, expect

NODE = "`node -e 0`"
READ = "A read, with items to give"


def as_a_host(clone: Path, *command: str | Path, stdin: str = "") -> bytes:
    """Through a shell, as `install` has a host run a hook."""
    return run(clone, "sh", "-c", '"$0" "$@" 2>>/dev/null; exit 0', *command, stdin=stdin)


def hook(binary: Path, clone: Path, event: dict[str, object]) -> bytes:
    return as_a_host(clone, binary, "hook", "claude", stdin=json.dumps(event))


def sample(bench: Bench, results: Results, index: int) -> None:
    path = bench.clone / source_path(bench.corpus.numbers[index] // RECORDS_PER_FILE)
    original = path.read_text()

    def timed(what: str, name: str, tool: str = "", file: Path = path) -> bytes:
        event: dict[str, object] = {"hook_event_name": name, "session_id": f"s{index}", "tool_name": tool}
        with results.timed(what):
            return hook(bench.binary, bench.clone, event | {"tool_input": {"file_path": str(file)}})

    with results.timed(NODE):
        run(bench.clone, "node", "-e", "0")
    expect(b"recorded item" in timed(READ, "PostToolUse", "Read"), "a hook after a read")
    expect(
        not timed("A read, with nothing to say", "PostToolUse", "Read", bench.clone / "notes.txt"), "silence"
    )
    with results.timed("Floor: `fieldbook --version`"):
        version = as_a_host(bench.clone, bench.binary, "--version")
    expect(version.startswith(b"fieldbook"), "a version")
    timed("Before an edit", "PreToolUse", "Edit")
    path.write_text(original.replace("v0 + v1", "v0 - v1"))
    expect(
        b"in doubt" in timed("After an edit of every function", "PostToolUse", "Edit"), "a hook after an edit"
    )
    path.write_text(original)
    expect(not timed("The end of a turn", "Stop"), "no reminder once the edit is undone")


def measure(benches: list[Bench]) -> str:
    results = {bench.corpus.size: Results() for bench in benches}
    for bench in benches:
        (bench.clone / "notes.txt").write_text("Nothing is known of this file.\n")
        run(bench.clone, bench.binary, "info")
        # The first hook after a change to the base scans its files.
        hook(bench.binary, bench.clone, {"hook_event_name": "Stop"})
    for index in range(COMMAND_RUNS):
        for bench in benches:
            sample(bench, results[bench.corpus.size], index)
    names = list(next(iter(results.values())).samples)
    rows = [[name, *(number(of_size.median(name)) for of_size in results.values())] for name in names]
    ratios = []
    if 10_000 in results:
        ratios.append(
            ("A read ÷ Node, at 10,000", results[10_000].median(READ) / results[10_000].median(NODE), 0.25)
        )
    if 1000 in results and 100_000 in results:
        ratios.append(
            ("A read: 100,000 ÷ 1,000", results[100_000].median(READ) / results[1000].median(READ), 2)
        )
    targets = [
        [name, f"{ratio:.2f}", f"≤ {most}", "yes" if ratio <= most else "no"] for name, ratio, most in ratios
    ]
    times = table(["Hook, median in ms", *(f"{size:,} records" for size in results)], rows)
    return times + "\n" + table(["Ratio", "Measured", "Target", "Met"], targets)
