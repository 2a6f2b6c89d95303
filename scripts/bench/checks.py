"""What 100 checks over 5,000 files cost, beside `git status`."""

import json
import time
from pathlib import Path

from .data import scratch, source_path, write_source
from .process import Server, run
from .report import number, table
from .timing import Results, expect

FILES = 5000
CHECKS = 100
SAMPLES = 21
# A count is kept only for a file that is older than this many seconds.
SETTLING_TIME = 3


def check(index: int) -> dict[str, object]:
    """Each has a pattern of its own and covers every file, which is the most work that so many can be."""
    paths = ("src", "src/**", "src/**/*.rs", "**/*.rs", "src/*/module*.rs")[index % 5]
    pattern = (f"forbidden{index}::", rf"\bbanned_{index}\s*\(", rf"^use (old|legacy)_{index}\b")[index % 3]
    return {"paths": [paths], "except": [f"src/generated{index}/**"], "pattern": pattern, "max": 0}


def build(binary: Path, directory: Path, files: int) -> None:
    run(directory, "git", "init", "-q", "-b", "main")
    for file in range(files):
        write_source(directory, file)
    time.sleep(SETTLING_TIME)
    server = Server(directory, binary, "mcp")
    for index in range(CHECKS):
        record = {"slug": f"rule-{index}", "title": "A rule", "why": "It holds.", "checks": [check(index)]}
        server.call("kb_write", type="constraint", input=record)
    server.close()
    run(directory, "git", "add", ".")
    run(directory, "git", "commit", "-q", "-m", "Add the code and its rules")


def measure(binary: Path, files: int = FILES) -> str:
    results = Results()
    with scratch() as name:
        directory = Path(name)
        build(binary, directory, files)

        def sample(what: str, violated: int) -> None:
            with results.timed("`git status`"):
                run(directory, "git", "status")
            with results.timed(f"`load`, {what}"):
                answer = run(directory, binary, "load", "--all")
            records = json.loads(answer)["records"]
            kinds = [warning["kind"] for record in records for warning in record["warnings"]]
            expect(kinds.count("violated") == violated and "check-unknown" not in kinds, what)

        for _ in range(3):
            (directory / ".fieldbook/.local/check-counts").unlink()
            sample("no count kept", 0)
        for _ in range(SAMPLES):
            sample("nothing changed", 0)
            with results.timed("`list`, which evaluates no check"):
                run(directory, binary, "list")
            with results.timed("`review`, nothing changed"):
                answer = run(directory, binary, "review")
            expect(json.loads(answer)["violated"] == [], "review")
        for turn in range(SAMPLES):
            for file in range(5):
                with (directory / source_path(file)).open("a") as source:
                    source.write("use forbidden0::all;\n" if turn == 0 else "// More\n")
            sample("five files edited", 1)
    status = results.median("`git status`")
    rows = [
        [what, number(results.median(what)), f"{results.median(what) / status:.1f}"]
        for what in results.samples
    ]
    return table([f"{CHECKS} checks over {files:,} files", "Median (ms)", "÷ `git status`"], rows)
