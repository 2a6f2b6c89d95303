"""The functions of any repository, found by Universal Ctags and indentation, without our parsers."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

LANGUAGES = {
    extension: language
    for language, extensions in {
        "C": "c",
        "C++": "cc cpp cxx hh hpp",
        "C and C++ headers": "h",
        "C#": "cs",
        "Go": "go",
        "Java": "java",
        "JavaScript": "js mjs cjs",
        "Kotlin": "kt",
        "PHP": "php",
        "Python": "py",
        "Ruby": "rb",
        "Rust": "rs",
        "Shell": "sh bash",
        "Swift": "swift",
        "TypeScript": "ts",
    }.items()
    for extension in extensions.split()
}
FUNCTION_KINDS = {"function", "func", "method", "singletonMethod", "generator"}
CTAGS = [
    "ctags",
    "--options=NONE",
    "--quiet",
    # Ctags has no parser for Swift, so there a pattern finds the types and functions.
    "--langdef=SwiftLines",
    "--map-SwiftLines=.swift",
    r"--regex-SwiftLines=/^[ \t]*([@a-zA-Z_()]+ +)*func +([a-zA-Z_][a-zA-Z0-9_]*)/\2/f,function/",
    "--languages=C,C++,C#,Go,Java,JavaScript,Kotlin,PHP,Python,Ruby,Rust,Sh,SwiftLines,TypeScript",
    "--extras=-{anonymous}",
    "--output-format=json",
    "--fields=+neKl",
    "--sort=no",
    "-f-",
    "-L-",
]
TYPE_HEADER = re.compile(
    r"\s*(?:[@\w()]+ +)*(?:class|struct|enum|extension|actor|object|interface) +([\w.]+)"
)
COMMENT = re.compile(r"^\s*(?:/\*|\*[ /]|\*$|#(?!\w+[(<])).*|(?://|/\*| # ).*")
KEYWORDS = re.compile(r"end|fi|done|esac|else|then|do|try|finally|catch|ensure|begin|[A-Z]{3,}")


@dataclass(frozen=True)
class Function:
    path: str
    language: str
    # With those of the types and functions that hold it.
    name: str
    # As they are written, with their brackets.
    parameters: str
    line: int
    # The last line of its body that has a word in it, and where on that line the last word ends.
    last_word: tuple[int, int]


def find(root: Path, paths: list[str]) -> list[Function]:
    """Every function of these files that has a body with a word in it."""
    listing = subprocess.run(
        CTAGS, cwd=root, input="\n".join(paths).encode(), capture_output=True, check=True
    )
    tags = (json.loads(line) for line in listing.stdout.splitlines())
    texts = {path: (root / path).read_text().split("\n") for path in paths}
    found = set()
    for tag in tags:
        is_function = tag.get("kind") in FUNCTION_KINDS or (tag["language"], tag["kind"]) == (
            "Python",
            "member",
        )
        if not is_function or tag["name"].startswith(("<", "__anon", "Anonymous", "anonymous")):
            continue
        lines, start = texts[tag["path"]], tag["line"] - 1
        # Ctags takes a Kotlin lambda for a function named after its parameter.
        if tag["language"] == "Kotlin" and "fun " not in lines[start]:
            continue
        end = tag["end"] - 1 if "end" in tag else end_by_indentation(lines, start)
        # A Python stub has `...` for a body.
        if end is not None and not lines[end].endswith("...") and (word := last_word(lines, start, end)):
            name = ".".join([*holder(tag, lines, start), tag["name"]])
            language = LANGUAGES[tag["path"].rsplit(".", 1)[1]]
            written = parameters("\n".join(lines[start : end + 1]), tag["name"])
            found.add(Function(tag["path"], language, name, written, tag["line"], word))
    return sorted(found, key=lambda function: (function.path, function.line, function.name))


def indentation(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def holder(tag: dict[str, str], lines: list[str], start: int) -> list[str]:
    """The names of the types and functions that hold a function."""
    if tag["language"] not in ("SwiftLines", "Kotlin"):
        is_named = tag.get("scopeKind") not in (None, "package", "namespace", "variable")
        names = re.split(r"::|\.", tag["scope"].rsplit("\\", 1)[-1]) if is_named else []
        names = names[-1:] if tag["language"] == "Go" else names
        return [name for name in names if not name.startswith(("__anon", "Anonymous", "anonymous"))]
    above = (line for line in reversed(lines[:start]) if re.match(r"\s*[@\w]", line))
    outer = next((line for line in above if indentation(line) < indentation(lines[start])), "")
    return [header[1]] if (header := TYPE_HEADER.match(outer)) else []


def end_by_indentation(lines: list[str], start: int) -> int | None:
    """A formatted function ends at a brace under its first word, or where the indented lines do."""
    margin, has_block, end = indentation(lines[start]), False, start
    for number in range(start, len(lines)):
        code = COMMENT.sub("", lines[number]).rstrip()
        is_level = number > start and indentation(code) == margin
        if has_block and is_level and code.lstrip().startswith("}") and not code.endswith("{"):
            return number
        continues = is_level and code.lstrip().startswith(("{", ")", "}", ">", "where"))
        # The next definition has begun, so this one's brace stood elsewhere and its end is not known.
        if has_block and is_level and not continues and code.endswith("{"):
            return None
        if code and number > start and not has_block and not continues and indentation(code) <= margin:
            break
        has_block |= code.endswith("{") and (number == start or continues or ")" in code and "=" not in code)
        end = number if code else end
    has_body = re.search(
        r"\)[^()]*(?:\{|=)", "\n".join(COMMENT.sub("", line) for line in lines[start : end + 1])
    )
    return end if has_body and not has_block else None


def last_word(lines: list[str], start: int, end: int) -> tuple[int, int] | None:
    """Words that close a block are passed over, as are capitals, which may close a here-document."""
    for number in range(end, start - 1, -1):
        code = COMMENT.sub("", lines[number])
        body = re.search(r"\)[^()]*?[{=:]", code) if number == start else re.match("", code)
        words = re.compile(r"\w+").finditer(code, body.end()) if body else ()
        if ends := [word.end() for word in words if not KEYWORDS.fullmatch(word[0])]:
            return number, ends[-1]
    return None


def parameters(text: str, name: str) -> str:
    opening = re.search(re.escape(name).replace(r"\ ", r"\s*") + r"\s*(?:<[^(]*>)?\s*\(", text)
    depth = 1
    for at in range(opening.end() if opening else len(text), len(text)):
        depth += {"(": 1, ")": -1}.get(text[at], 0)
        if opening and depth == 0:
            is_const = text[at + 1 :].lstrip().startswith("const ")
            return "(" + " ".join(text[opening.end() : at].split()) + ")" + " const" * is_const
    return ""
