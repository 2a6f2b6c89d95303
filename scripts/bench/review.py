"""What one new record adds to a review, in bases of two sizes and both layouts. It should add little."""

import json
from pathlib import Path

from .data import scratch, write_source
from .process import Server, run
from .report import number, table
from .shapes import write
from .timing import Results, expect

SIZES = (2500, 10_000)
SAMPLES = 5


def time_reviews(binary: Path, directory: Path, size: int) -> Results:
    results = Results()

    def review(what: str, added: int, *arguments: str) -> None:
        for _ in range(SAMPLES):
            with results.timed(what):
                answer = run(directory, binary, "review", *arguments, "--format", "json")
            expect(json.loads(answer)["totals"]["added"] == added, what)

    review("No change", 0)
    run(directory, "git", "checkout", "-q", "-B", "topic")
    record = {"slug": f"new-{size}", "title": "One more", "why": "It is new."}
    run(directory, binary, "write", "fact", stdin=json.dumps(record))
    review("One new record, uncommitted", 1)
    run(directory, binary, "commit", "Add a record")
    review("One new record, on this branch", 1, "main...topic")
    run(directory, "git", "checkout", "-q", "main")
    review("One new record, on another branch", 1, "main...topic")
    return results


def measure(binary: Path, sizes: tuple[int, int] = SIZES) -> str:
    rows = []
    for layout in ("single", "segments"):
        results = []
        with scratch() as name:
            directory = Path(name)
            run(directory, "git", "init", "-q", "-b", "main")
            write_source(directory, 0)
            run(directory, "git", "add", ".")
            run(directory, "git", "commit", "-q", "-m", "Add the code")
            run(directory, binary, "init", "--log", layout)
            for start, size in zip((0, *sizes), sizes, strict=False):
                server = Server(directory, binary, "mcp")
                for index in range(start, size):
                    write(server, index)
                server.call("commit_phase_gate", label="Add records")
                server.close()
                results.append(time_reviews(binary, directory, size))
        for what in results[0].samples:
            times = [number(of_size.median(what)) for of_size in results]
            ratio = results[-1].median(what) / results[-1].median("No change")
            rows.append([layout, what, *times, f"{ratio:.1f}"])
    return table(["Log", "Review", *(f"{size:,} (ms)" for size in sizes), "÷ no change"], rows)
