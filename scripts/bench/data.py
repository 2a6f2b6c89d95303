"""The seeded data, and a repository that holds it, written through the real server."""

import itertools
import random
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .process import Server, run

RECORDS_PER_FILE = 20
FILES_PER_SUBSYSTEM = 25
FUNCTIONS_PER_FILE = 8
# One record in this many comes with a claim or a finding, and its evidence.
RECORDS_PER_SURVEY_ENTRY = 5

SECTIONS = {
    "decision": ["Decision", "Rationale", "Rejected"],
    "fact": ["Claim", "Evidence", "Implication"],
    "constraint": ["Claim", "Evidence", "Implication"],
    "risk": ["Risk", "Why it matters", "Mitigation"],
    "open-question": ["Question", "Why it matters", "Default assumption"],
}
COMMON = [
    "the",
    "a",
    "of",
    "to",
    "is",
    "and",
    "in",
    "that",
    "for",
    "when",
    "not",
    "with",
    "on",
    "by",
    "cache",
    "request",
    "server",
    "client",
    "index",
    "queue",
    "retry",
    "token",
    "schema",
    "lock",
    "write",
    "read",
    "error",
    "timeout",
    "config",
    "migration",
    "session",
    "worker",
    "tenant",
    "limit",
    "batch",
    "stream",
]
COMMON_WORD = "cache"


def invented_words(count: int) -> list[str]:
    """Words of one length and without English endings, so that a stem and a substring find the same."""
    rng = random.Random(0)
    words = (
        "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aiou") for _ in range(3)) + "k"
        for _ in range(count * 2)
    )
    return list(dict.fromkeys(words))[:count]


VOCABULARY = COMMON + invented_words(30_000)
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def prose(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(VOCABULARY, cum_weights=ZIPF, k=words))


def source_path(file: int) -> str:
    return f"src/part{file // FILES_PER_SUBSYSTEM}/module{file}.rs"


def record_id(number: int) -> str:
    return f"{list(SECTIONS)[number % len(SECTIONS)]}.note-{number:06}"


def rare_word(number: int) -> str:
    """A word that only this record has."""
    return "qx" + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:06}") + "q"


@dataclass
class Record:
    id: str
    type: str
    input: dict[str, Any]

    def texts(self) -> list[str]:
        return [self.input["title"], self.input["why"], *self.input["sections"].values()]


def record(number: int) -> Record:
    rng = random.Random(number)
    kind, slug = record_id(number).split(".")
    fields: dict[str, Any] = {
        "slug": slug,
        "title": prose(rng, 6).capitalize(),
        "why": f"{prose(rng, 14)} {rare_word(number)}.",
        "sections": {heading: prose(rng, 20).capitalize() + "." for heading in SECTIONS[kind]},
        "tags": [f"area{rng.randrange(40)}"],
    }
    if rng.random() < 0.5:
        symbol = f"step{rng.randrange(FUNCTIONS_PER_FILE)}"
        fields["anchors"] = [
            {"file": source_path(rng.randrange(number // RECORDS_PER_FILE + 1)), "symbol": symbol}
        ]
    if number and rng.random() < 0.3:
        fields["relatedConceptIds"] = [record_id(rng.randrange(number))]
    if number % 10 == 9:
        fields["supersedes"] = [record_id(number - 5)]
    return Record(record_id(number), kind, fields)


class Corpus:
    """The first `size` records, and questions whose answers are known."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.records = [record(number) for number in range(size)]
        holders: dict[str, set[str]] = defaultdict(set)
        for each in self.records:
            for word in " ".join(each.texts()).lower().replace(".", "").split():
                holders[word].add(each.id)
        few = [word for word in VOCABULARY if 5 <= len(holders[word]) <= 20]
        rng = random.Random(size)
        self.searches = {word: holders[word] for word in rng.sample(few, min(200, len(few)))}
        self.numbers = [rng.randrange(size) for _ in range(200)]

    def new_record(self, index: int) -> Record:
        """One that is not in the base, and whose anchor and links are."""
        fresh = record(self.numbers[index % len(self.numbers)] // 10 * 10)
        slug = f"new-{index}"
        return Record(f"{fresh.type}.{slug}", fresh.type, fresh.input | {"slug": slug, "why": "Added later."})


def write_source(directory: Path, file: int) -> None:
    rng = random.Random(-file)
    functions = (
        f"/// {prose(rng, 8)}\npub fn step{index}(input: &[u64]) -> u64 {{\n"
        + "".join(f"    let v{line} = input[{line}] * {rng.randrange(10**6)};\n" for line in range(8))
        + "    v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7\n}\n"
        for index in range(FUNCTIONS_PER_FILE)
    )
    path = directory / source_path(file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(functions))


def survey(server: Server, number: int) -> None:
    file = number // RECORDS_PER_FILE
    subsystem = f"part{file // FILES_PER_SUBSYSTEM}"
    if number % (RECORDS_PER_FILE * FILES_PER_SUBSYSTEM) == 0:
        server.call("upsert_subsystem", id=subsystem, name=subsystem.capitalize())
        server.call(
            "add_files_to_scope", subsystem_id=subsystem, files=[{"file_path": f"src/{subsystem}/*.rs"}]
        )
    if number % RECORDS_PER_SURVEY_ENTRY:
        return
    rng = random.Random(f"survey{number}")
    cited = {"file_path": source_path(file), "symbol": f"step{rng.randrange(FUNCTIONS_PER_FILE)}"}
    common = {"subsystem_id": subsystem, "citations": [cited]}
    if number % (2 * RECORDS_PER_SURVEY_ENTRY):
        server.call(
            "add_finding", symptom=prose(rng, 12), root_cause=prose(rng, 20), severity="LOW", **common
        )
    else:
        server.call("add_claim", statement=prose(rng, 20), epistemic_kind="observation", **common)


def scratch() -> tempfile.TemporaryDirectory[str]:
    """For filling a base, which is not measured, and is far quicker where a sync costs nothing."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None)


def repository(binary: Path, work: Path, corpus: Corpus) -> Path:
    """A bare repository with the code and the base, kept for later runs."""
    origin = work / f"origin-{corpus.size}.git"
    if origin.exists():
        return origin
    with scratch() as name:
        directory = Path(name)
        run(directory, "git", "init", "-q", "-b", "main")
        for file in range(corpus.size // RECORDS_PER_FILE + 1):
            write_source(directory, file)
        run(directory, "git", "add", ".")
        run(directory, "git", "commit", "-q", "-m", "Add the code")
        server = Server(directory, binary, "mcp")
        for number, each in enumerate(corpus.records):
            server.call("kb_write", type=each.type, input=each.input)
            survey(server, number)
        server.call("commit_phase_gate", label="Add the base")
        server.close()
        run(directory, "git", "repack", "-adq", "--window=0")
        run(directory, "git", "clone", "-q", "--bare", ".", "origin.git")
        shutil.move(directory / "origin.git", origin)
    return origin
