"""A monorepo whose files all hold one boilerplate function, with citations of deleted copies of it."""

from pathlib import Path

from .data import scratch
from .process import Server, run
from .report import number, table
from .timing import Results, expect

FILES = 100_000
GONE = 20
HANDLER = "export function handler(request) {\n  return respond(authenticate(request), request.body);\n}\n"


def path(index: int) -> str:
    return f"packages/p{index // 500}/m{index // 25 % 20}/s{index}.ts"


def commit(directory: Path) -> None:
    run(directory, "git", "add", "-A")
    run(directory, "git", "commit", "-qm", "Work")


def build(binary: Path, directory: Path, files: int) -> None:
    for index in range(files):
        file = directory / path(index)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"// Service {index}\n{HANDLER}")
    run(directory, "git", "init", "-q")
    commit(directory)
    server = Server(directory, binary, "mcp")
    for index in range(1, GONE + 1):
        citations = [{"file_path": path(index), "symbol": "handler"}]
        server.call("add_finding", symptom="Slow.", root_cause="A wait.", severity="LOW", citations=citations)
        (directory / path(index)).unlink()
        commit(directory)
    server.close()


def measure(binary: Path, files: int = FILES) -> str:
    rows = []
    with scratch() as name:
        full, shallow = Path(name) / "full", Path(name) / "shallow"
        build(binary, full, files)
        run(full, "git", "clone", "-q", "--depth=1", full.as_uri(), shallow)
        for clone in (full, shallow):
            results = Results()
            for _ in range(7):
                with results.timed("status"):
                    run(clone, "git", "status")
                with results.timed("why"):
                    answer = run(clone, binary, "why", path(files // 2))
                expect(b"finding_id" not in answer, "a copy is no move")
            status, why = results.median("status"), results.median("why")
            rows.append([clone.name, number(status), number(why), f"{why / status:.1f}"])
    return table([f"Clone of {files:,} files", "`git status` (ms)", "`why` (ms)", "Ratio"], rows)
