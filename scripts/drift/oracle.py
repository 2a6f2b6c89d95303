"""What really became of cited code, worked out with nothing that the product uses.

Functions are found with Python's `ast`, or for Rust and JavaScript by matching braces. Lines are
followed with `git diff`, which sees both versions of a file where the product sees only one.
"""

import ast
import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from functools import cache

from .releases import Tree


class Truth(Enum):
    UNCHANGED = "unchanged"
    CHANGED = "changed"
    LAYOUT = "differs in spacing, quotes, brackets or separators only"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Citation:
    path: str
    start: int
    end: int
    symbol: str | None = None

    def arguments(self) -> dict[str, str]:
        if self.symbol:
            return {"file_path": self.path, "symbol": self.symbol}
        return {"file_path": self.path, "line_range": f"{self.start}-{self.end}"}

    def text(self, tree: Tree) -> str:
        return "\n".join(tree[self.path].split("\n")[self.start - 1 : self.end])


COMMENT = r"//[^\n]*|/\*.*?\*/"
STRING = r'"(?:[^"\\]|\\.)*"'
NOT_CODE = {
    ".rs": rf"""{COMMENT}|\br(#*)".*?"\1|{STRING}|'(?:[^'\\]|\\.[^']*)'""",
    ".js": rf"""{COMMENT}|{STRING}|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|(?<=[(=,]) ?/(?:[^/\\\n]|\\.)+/""",
}
HEADER = {
    ".rs": r"^(?: *#\[[^;{}]*?\]\s*\n)* *"
    r"(?:pub(?:\([\w ]+\))? |const |async |unsafe )*fn (\w+)(?:[^;{]|; \w+\])*\{",
    ".js": r"^(?:function (\w+)|[\w.]+\.(\w+) = function ?\w*"
    r"|  (?:async )?(?!if|for|while|switch)(\w+))\([^()\n]*\) \{",
}


@cache
def functions(path: str, text: str) -> tuple[Citation, ...]:
    """Every function with a body, from its first attribute or decorator to its last line."""
    if path.endswith(".py"):
        nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
        return tuple(
            Citation(
                path,
                min([node.lineno] + [d.lineno for d in node.decorator_list]),
                node.end_lineno or 0,
                node.name,
            )
            for node in nodes
        )
    code = re.sub(
        NOT_CODE[path[-3:]],
        lambda m: re.sub(r"[^\n]", " ", m[0]),
        text,
        flags=re.DOTALL,
    )
    found = []
    for header in re.finditer(HEADER[path[-3:]], code, re.MULTILINE):
        depth = 0
        for brace in re.compile(r"[{}]").finditer(code, header.end() - 1):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                start, end = (code.count("\n", 0, at) + 1 for at in (header.start(), brace.end()))
                found.append(Citation(path, start, end, header[header.lastindex or 0]))
                break
    return tuple(found)


def unique_functions(tree: Tree) -> list[Citation]:
    """The functions that their bare name identifies in their file."""
    found = [function for path, text in tree.items() for function in functions(path, text)]
    names = Counter((function.path, function.symbol) for function in found)
    return [function for function in found if names[function.path, function.symbol] == 1]


def skeleton(text: str) -> str:
    """Text without anything that a formatter may touch. Where skeletons differ, the code does."""
    text = re.sub(r"\b0[xX]\w+", lambda number: number[0].lower(), text)
    return re.sub(r"""[\s,;(){}\\]|\b[uU](?=["'])|["']""", "", text)


def python_meaning(text: str) -> str:
    return re.sub(
        r", kind='u'",
        "",
        ast.dump(ast.parse(f"if 1:\n{text}" if text[0] == " " else text)),
    )


class Oracle:
    def __init__(self, old: Tree, new: Tree, diff: str) -> None:
        """`diff` is from `git diff --find-renames --unified=0`."""
        self.old, self.new = old, new
        self.skeletons = [{path: skeleton(tree[path]) for path in tree} for tree in (old, new)]
        self.renamed = dict(re.findall(r"^rename from (.*)\nrename to (.*)$", diff, re.MULTILINE))
        self.hunks: dict[str, list[tuple[int, int]]] = {}
        for section in diff.split("\ndiff --git "):
            if name := re.search(r"^--- a/(.*)$", section, re.MULTILINE):
                hunks = re.findall(r"^@@ -(\d+)(?:,(\d+))? ", section, re.MULTILINE)
                self.hunks[name[1]] = [(int(start), int(count or 1)) for start, count in hunks]

    def file_changed(self, citation: Citation) -> bool:
        return self.old[citation.path] != self.new.get(citation.path)

    def truth(self, citation: Citation) -> Truth:
        return self.of_function(citation) if citation.symbol else self.of_lines(citation)

    def of_function(self, citation: Citation) -> Truth:
        def namesakes(tree: Tree) -> list[Citation]:
            every = (one for path, text in tree.items() for one in functions(path, text))
            return [one for one in every if one.symbol == citation.symbol]

        text, home = (
            citation.text(self.old),
            self.renamed.get(citation.path, citation.path),
        )
        later = [one for one in namesakes(self.new) if one.path == home]
        if not later:
            twins = {one.path for one in namesakes(self.old)}
            later = [one for one in namesakes(self.new) if one.path not in twins]
        versions = [one.text(self.new) for one in later]
        if text in versions:
            return Truth.UNCHANGED if versions.count(text) == 1 else Truth.UNDECIDED
        alike = [version for version in versions if skeleton(version) == skeleton(text)]
        if citation.path.endswith(".py"):
            alike = [version for version in alike if python_meaning(version) == python_meaning(text)]
        return Truth.LAYOUT if alike else Truth.CHANGED

    def of_lines(self, citation: Citation) -> Truth:
        def touches(start: int, count: int) -> bool:
            if count == 0:
                return citation.start <= start < citation.end
            return start <= citation.end and citation.start < start + count

        if not any(touches(*hunk) for hunk in self.hunks.get(citation.path, [])):
            return Truth.UNCHANGED
        text = citation.text(self.old)
        before, after = (
            Counter({path: file.count(skeleton(text)) for path, file in tree.items()})
            for tree in self.skeletons
        )
        if before.total() == after.total() == 1:
            is_verbatim = any(f"\n{text}\n" in f"\n{file}\n" for file in self.new.values())
            return Truth.UNCHANGED if is_verbatim else Truth.LAYOUT
        # Git says that the lines were edited. A copy in their file, or a new one, might be them.
        may_remain = after[self.renamed.get(citation.path, citation.path)] or after - before
        return Truth.UNDECIDED if may_remain else Truth.CHANGED
