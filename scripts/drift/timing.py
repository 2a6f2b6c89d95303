"""Times the judging of 1,000 citations, each in a file of its own, among 5,000 files."""

import itertools
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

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
    cited = set(chance.sample(range(FILES), CITATIONS))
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


def medians(project: Project, commands: list[list[str]], runs: int) -> list[float]:
    """Milliseconds for each command, run in turn so that all meet the same load."""

    def once(command: list[str]) -> float:
        start = time.perf_counter()
        subprocess.run(
            command,
            cwd=project.root,
            env=ENVIRONMENT,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return 1000 * (time.perf_counter() - start)

    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def run(binary: Path, cache: Path) -> bool:
    """True if the targets are met."""
    tree, citations = large_project(cache)
    judge = [str(binary), *LIST_EVIDENCE]
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), binary)
        project.commit(tree)
        count = len(project.cite(citations))
        project.commit({**tree})
        # Git reads a file again for as long as it is no older than the index.
        time.sleep(3)
        project.run("git", "status")
        project.judge()
        status, unchanged = medians(project, [["git", "status"], judge], 21)
        project.commit(refactored(tree, citations))
        [after] = medians(project, [judge], 3)
        states = Counter(item["drift"] for item in project.judge().values())
    megabytes = sum(map(len, tree.values())) / 1e6
    print(f"{count} citations in {len(tree)} files of {megabytes:.0f} MB\n\n| | Median |\n|---|---|")
    print(f"| `git status` | {status:.1f} ms |")
    print(f"| Judging, nothing changed | {unchanged:.1f} ms ({unchanged / status:.1f} times `git status`) |")
    print(f"| Judging after the refactoring | {after / 1000:.2f} s |\n\n{dict(states)}")
    return unchanged <= 5 * status and after < 5000
