"""Compares the product's verdicts with the oracle's, on real releases and after real formatters."""

import itertools
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .oracle import Citation, Oracle, Truth, unique_functions
from .project import FRESH, Project
from .releases import PACKAGES, Tree, sources

CITATIONS_OF_EACH_SORT = 120
BLACK, PRETTIER = "black==24.10.0", "prettier@3.3.3"


def sample(tree: Tree, seed: str) -> list[Citation]:
    """Functions by name, and runs of 1 to 12 lines that begin and end on a line with a word."""
    chance = random.Random(seed)
    named = unique_functions(tree)
    citations = chance.sample(named, min(len(named), CITATIONS_OF_EACH_SORT))
    worded = [
        (path, number)
        for path, text in tree.items()
        for number, line in enumerate(text.split("\n"), 1)
        if re.search(r"\w\w", line)
    ]
    ends = set(worded)
    for path, start in chance.sample(worded, CITATIONS_OF_EACH_SORT):
        end = max(line for line in range(start, start + chance.randint(1, 12)) if (path, line) in ends)
        citations.append(Citation(path, start, end))
    return citations


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.2f}%)"


def history(binary: Path, cache: Path, seed: str, explain: bool) -> bool:
    """Cites each release and judges at the next. True if the targets are met."""
    totals: Counter[Truth] = Counter()
    flagged: Counter[tuple[str, Truth]] = Counter()
    refused = pairs = 0
    for package in PACKAGES:
        for earlier, later in itertools.pairwise(package.versions.split()):
            old, new = sources(package, earlier, cache), sources(package, later, cache)
            with tempfile.TemporaryDirectory() as folder:
                project = Project(Path(folder) / "full", binary)
                project.commit(old)
                wanted = sample(old, package.name + earlier + seed)
                citations = project.cite(wanted)
                project.commit(new)
                diff = [
                    "git",
                    "diff",
                    "--find-renames",
                    "--unified=0",
                    "--histogram",
                    "HEAD~",
                    "HEAD",
                ]
                oracle = Oracle(old, new, project.run(*diff, "--", ":!.fieldbook"))
                clones = {
                    "full": project,
                    "shallow": project.shallow_clone(Path(folder) / "shallow"),
                }
                verdicts = {name: clone.judge() for name, clone in clones.items()}
            refused += len(set(wanted) - set(citations.values()))
            pairs += 1
            for evidence, citation in citations.items():
                truth = oracle.truth(citation)
                totals[truth] += 1
                flagged["file", truth] += oracle.file_changed(citation)
                for clone, items in verdicts.items():
                    item = items[evidence]
                    is_fresh = item["drift"] in FRESH
                    flagged[clone, truth] += not is_fresh
                    if explain and truth == (Truth.CHANGED if is_fresh else Truth.UNCHANGED):
                        print(f"{package.name} {earlier} {later}, {clone}: {citation} is {truth.value},")
                        print(f"but was called {item['drift']} {item['location']}\n{citation.text(old)}\n")

    print(f"{totals.total()} citations over {pairs} pairs of releases; {refused} more were refused\n")
    print("| | With the cited commit | In a clone of depth 1 | Flagging by file |\n|---|---|---|---|")
    ways = ("full", "shallow", "file")
    missed = [totals[Truth.CHANGED] - flagged[way, Truth.CHANGED] for way in ways]
    print(
        "| Changed code called fresh |",
        *(f"{share(n, totals[Truth.CHANGED])} |" for n in missed),
    )
    for truth in (Truth.UNCHANGED, Truth.LAYOUT, Truth.UNDECIDED):
        cells = (f"{share(flagged[way, truth], totals[truth])} |" for way in ways)
        print(f"| Flagged: {truth.value} |", *cells)
    print()
    false_alarms = max(flagged[way, Truth.UNCHANGED] for way in ways[:2])
    return not any(missed[:2]) and false_alarms <= totals[Truth.UNCHANGED] / 100


def formatter(extension: str, cache: Path) -> list[str]:
    """A command that formats the files named after it, in a style far from the usual one."""
    if extension == ".rs":
        return ["rustfmt", "--edition", "2018", "--config", "max_width=70,tab_spaces=2"]
    if extension == ".js":
        return [
            "npx",
            "--yes",
            PRETTIER,
            "--write",
            "--no-semi",
            "--use-tabs",
            "--print-width=70",
        ]
    black = cache / "black"
    if not black.exists():
        install = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--target",
            str(black),
            BLACK,
        ]
        subprocess.run(install, check=True)
    return [
        "env",
        f"PYTHONPATH={black}",
        sys.executable,
        "-P",
        "-m",
        "black",
        "--quiet",
        "--line-length=70",
    ]


def formatters(binary: Path, cache: Path, seed: str, explain: bool) -> None:
    """Cites a release, formats it, and counts the alarms. The code means what it did."""
    totals: Counter[tuple[str, bool]] = Counter()
    flagged: Counter[tuple[str, bool]] = Counter()
    names = {".rs": "rustfmt", ".py": "black", ".js": "prettier"}
    for package in PACKAGES:
        tree = sources(package, package.versions.split()[1], cache)
        with tempfile.TemporaryDirectory() as folder:
            project = Project(Path(folder), binary)
            project.commit(tree)
            citations = project.cite(sample(tree, package.name + seed))
            command = [*formatter(package.extension, cache), *tree]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            for evidence, item in project.judge().items():
                key = names[package.extension], bool(citations[evidence].symbol)
                totals[key] += 1
                flagged[key] += item["drift"] not in FRESH
                if explain and item["drift"] not in FRESH:
                    print(f"{package.name}: {citations[evidence]} {item['drift']}\n{item.get('diff')}")
    print("| Formatter | Functions flagged | Line ranges flagged |\n|---|---|---|")
    for name in names.values():
        print(
            f"| {name} |",
            *(f"{share(flagged[name, s], totals[name, s])} |" for s in (True, False)),
        )
    print()
