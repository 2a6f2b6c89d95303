"""Whether a function that is cited by name is watched down to its last statement."""

import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from . import functions
from .functions import LANGUAGES, Function
from .oracle import Citation
from .project import FRESH, Project
from .releases import Tree

MAX_FILE_BYTES = 1 << 20
COLUMNS = [
    "Found",
    "Same name twice",
    "Cited",
    "Needed parameters",
    "Refused",
    "Guessed",
    "Fresh after the edit",
    "Flagged after a move",
]


def read(repository: Path) -> Tree:
    """The tracked source files that are UTF-8, with LF line ends."""
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=repository, stdout=subprocess.PIPE, check=True)
    tree = {}
    for path in listing.stdout.decode(errors="replace").split("\0"):
        file = repository / path
        if file.suffix[1:] in LANGUAGES and file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
            try:
                tree[path] = file.read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:
                continue
    return tree


def edited(text: str, function: Function) -> str:
    """The text with a digit added to the last word of the function."""
    lines = text.split("\n")
    number, column = function.last_word
    lines[number] = f"{lines[number][:column]}1{lines[number][column:]}"
    return "\n".join(lines)


def run(binary: Path, repositories: list[Path], size: int, seed: str, explain: bool) -> bool:
    """Prints the figures. True if no edit passed, and no language had more than 5% refused."""
    if not shutil.which("ctags"):
        sys.exit("measure-drift: `spans` needs Universal Ctags; install it so that `ctags` is on the path")
    tree = {
        f"{number}/{path}": text
        for number, repository in enumerate(repositories)
        for path, text in read(repository).items()
    }
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def count(function: Function, column: str, why: object = None) -> None:
        counts[function.language][column] += 1
        if explain and why:
            number, path = function.path.split("/", 1)
            print(f"{column}: {repositories[int(number)] / path}:{function.line} {function.name}: {why}")

    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), binary)
        project.commit(tree)
        by_language: defaultdict[str, list[Function]] = defaultdict(list)
        found = functions.find(project.root, list(tree))
        # No name can mean one of two functions that have the same name and parameters, as under `#if`.
        alike = Counter((function.path, function.name, function.parameters) for function in found)
        for function in found:
            if alike[function.path, function.name, function.parameters] > 1:
                count(function, "Same name twice")
            else:
                by_language[function.language].append(function)
            count(function, "Found")
        if not by_language:
            sys.exit("measure-drift: ctags finds no function of a parsed language in those repositories")
        samples = (random.Random(seed).sample(some, min(size, len(some))) for some in by_language.values())
        by_file: defaultdict[str, list[tuple[str, Function]]] = defaultdict(list)
        with project.adding_evidence() as add_evidence:
            for function in (function for sample in samples for function in sample):
                count(function, "Cited")
                reply = add_evidence(Citation(function.path, 0, 0, function.name))
                if not reply["ok"] and "definitions of" in str(reply):
                    count(function, "Needed parameters")
                    reply = add_evidence(Citation(function.path, 0, 0, function.name + function.parameters))
                if not reply["ok"]:
                    count(function, "Refused", reply)
                    continue
                if reply.get("guessed"):
                    count(function, "Guessed", reply["line_range"])
                by_file[function.path].append((reply["id"], function))

        # One edit to a file at a time, so that none can stand in for another.
        for turn in range(max(map(len, by_file.values()), default=0)):
            due = [cited[turn] for cited in by_file.values() if turn < len(cited)]
            project.write({function.path: edited(tree[function.path], function) for _, function in due})
            verdicts = project.judge()
            for evidence, function in due:
                if verdicts[evidence]["drift"] in FRESH:
                    where = f"cited {verdicts[evidence]['location']}, edited {function.last_word[0] + 1}"
                    count(function, "Fresh after the edit", where)
            project.write({function.path: tree[function.path] for _, function in due})

        project.write({path: "\n" + tree[path] for path in by_file})
        verdicts = project.judge()
        for evidence, function in (one for cited in by_file.values() for one in cited):
            if verdicts[evidence]["drift"] not in FRESH:
                count(function, "Flagged after a move", verdicts[evidence]["drift"])

    print("| Language |", *(f"{column} |" for column in COLUMNS), "\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for language, row in sorted(counts.items()):
        print(f"| {language} |", *(f"{row[column]} |" for column in COLUMNS))
    return all(
        not row["Fresh after the edit"] and row["Refused"] <= row["Cited"] / 20 for row in counts.values()
    )
