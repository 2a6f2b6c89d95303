"""Times the judging of 1,000 citations, each in a file of its own, among 5,000 files."""

import itertools
import random
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .oracle import Citation, unique_functions
from .project import ENVIRONMENT, LIST_EVIDENCE, Project
from .releases import PACKAGES, Tree, sources

FILES, CITATIONS = 5000, 1000
LARGEST_FILE = 30_000
COMPOUND_NAME = re.compile(r"\b(?!macro_rules)[A-Za-z][a-z]+(?:_[a-z]+|[A-Z][a-z]+)+\b")


def large_project(cache: Path) -> tuple[Tree, list[Citation]]:
    """Copies of the packages' files, with the longer names changed in each so that they differ."""
    originals = [
        (f"{package.name}/{path}", text, named)
        for package in PACKAGES
        for path, text in sources(package, package.versions.split()[-1], cache).items()
        if len(text) <= LARGEST_FILE and (named := unique_functions({path: text}))
    ]
    chance = random.Random(5)
    # A few will be refused, for a name that the oracle takes for unique and is not.
    cited = set(chance.sample(range(FILES), CITATIONS + 100))
    tree, citations = {}, []
    for number, (path, text, named) in zip(range(FILES), itertools.cycle(originals)):
        copy = number // len(originals)
        path, renamed = f"part{copy}/{path}", rf"\g<0>{copy}"
        tree[path] = COMPOUND_NAME.sub(renamed, text)
        if number in cited:
            one = chance.choice(named)
            symbol = COMPOUND_NAME.sub(renamed, one.symbol or "") if number % 2 else None
            citations.append(Citation(path, one.start, one.end, symbol))
    return tree, citations


def refactored(tree: Tree, citations: list[Citation]) -> Tree:
    """Every file gains a line at the top, a third move, and one citation in ten is edited."""
    edits = {citation.path: citation.end - 1 for citation in citations[::10]}
    result = {}
    for number, (path, text) in enumerate(tree.items()):
        remark = "# " if path.endswith(".py") else "// "
        lines = text.split("\n")
        if path in edits:
            lines[edits[path]] += f"  {remark}edited"
        moved = path.replace("/", "/moved/", 1) if number % 3 == 0 else path
        result[moved] = "\n".join([f"{remark}A new header.", *lines])
    return result


class Cost(NamedTuple):
    """Milliseconds on the clock, and of processor time on all cores."""

    wall: float
    processor: float

    def __str__(self) -> str:
        return f"{self.wall:,.0f} ms | {self.processor:,.0f} ms"


def medians(project: Project, commands: list[list[str]], runs: int) -> list[Cost]:
    """The commands are run in turn, so that all meet the same load."""

    def clocks() -> Cost:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Cost(1000 * time.perf_counter(), 1000 * (usage.ru_utime + usage.ru_stime))

    def once(command: list[str]) -> Cost:
        start = clocks()
        subprocess.run(command, cwd=project.root, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
        end = clocks()
        return Cost(end.wall - start.wall, end.processor - start.processor)

    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [
        Cost(statistics.median(c.wall for c in costs), statistics.median(c.processor for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def run(binary: Path, cache: Path) -> bool:
    """True if the targets are met."""
    tree, citations = large_project(cache)
    judge = [str(binary), *LIST_EVIDENCE]
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), binary)
        project.commit(tree)
        count = len(project.cite(citations, CITATIONS))
        project.commit_changes()
        # Git reads a file again for as long as it is no older than the index.
        time.sleep(3)
        project.run("git", "status")
        project.judge()
        status, unchanged = medians(project, [["git", "status"], judge], 21)
        project.commit(refactored(tree, citations))
        [after] = medians(project, [judge], 3)
        states = Counter(item["drift"] for item in project.judge().values())
    megabytes = sum(map(len, tree.values())) / 1e6
    print(f"{count} citations in {len(tree)} files of {megabytes:.0f} MB\n")
    print(f"| Median | Wall time | Processor time |\n|---|---|---|\n| `git status` | {status} |")
    print(f"| Judging, nothing changed | {unchanged} |\n| Judging after the refactoring | {after} |\n")
    print(f"{unchanged.wall / status.wall:.1f} times `git status`. After the refactoring: {dict(states)}")
    return unchanged.wall <= 5 * status.wall and after.wall < 5000
