"""Bases of an awkward shape, at two sizes. Linear work doubles between them, and quadratic quadruples."""

import shutil
from collections.abc import Callable
from pathlib import Path

from .data import scratch, source_path, write_source
from .process import Server, run
from .report import number, table
from .timing import Results, expect

SIZES = (2500, 5000)


def write(server: Server, index: int, **more: object) -> None:
    server.call(
        "kb_write", type="fact", input={"slug": f"n{index}", "title": "A fact", "why": "It holds.", **more}
    )


def add_event(server: Server, index: int) -> None:
    if index == 0:
        write(server, 0)
    else:
        server.call("kb_status", conceptId="fact.n0", status=["accepted", "proposed"][index % 2])


def add_link(server: Server, index: int) -> None:
    write(server, index, supersedes=[f"fact.n{index - 1}"] if index else [])


def add_anchored(server: Server, index: int) -> None:
    write(server, index, anchors=[{"file": source_path(0)}])


SHAPES: dict[str, tuple[Callable[[Server, int], None], list[list[str]]]] = {
    "Events on one record": (add_event, [["show", "fact.n0"]]),
    "A chain of supersessions": (
        add_link,
        [["show", "fact.n0"], ["catalog"], ["query", "fact"], ["validate"]],
    ),
    "Records anchored to one file": (
        add_anchored,
        [["why", source_path(0)], ["trace", "fact.n0"], ["pack", "fact.n0", "--budget", "999999"]],
    ),
}


def measure(binary: Path) -> str:
    rows = []
    for shape, (add, commands) in SHAPES.items():
        results = {size: Results() for size in SIZES}
        with scratch() as name:
            directory = Path(name)
            run(directory, "git", "init", "-q")
            write_source(directory, 0)
            for start, size in zip((0, *SIZES), SIZES, strict=False):
                server = Server(directory, binary, "mcp")
                for index in range(start, size):
                    add(server, index)
                    if index >= size - 100:
                        results[size].add("one more write", server.elapsed)
                expect(server.call("get_project_info")["totals"]["events"] == size, shape)
                server.close()
                for _ in range(5):
                    shutil.rmtree(directory / ".fieldbook/.local")
                    with results[size].timed("rebuild"):
                        run(directory, binary, "list", "--limit", "1")
                    for command in commands:
                        with results[size].timed(command[0]):
                            run(directory, binary, *command)
        for what in results[SIZES[0]].samples:
            small, large = (results[size].median(what) for size in SIZES)
            rows.append([shape, what, number(small), number(large), f"{large / small:.1f}"])
    return table(["Shape", "Work", *(f"{size:,} (ms)" for size in SIZES), "Growth"], rows)
