"""The reference memory server of the Model Context Protocol, on the same records."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .data import Corpus, Record
from .process import Server
from .timing import Results, expect

PACKAGE = "@modelcontextprotocol/server-memory"
VERSION = "2026.8.31"


def install(work: Path) -> Path:
    script = work / "peer/node_modules" / PACKAGE / "dist/index.js"
    if not script.exists():
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", work / "peer", f"{PACKAGE}@{VERSION}"], check=True
        )
    return script


def entity(record: Record) -> dict[str, Any]:
    return {"name": record.id, "entityType": record.type, "observations": record.texts()}


class Peer:
    def __init__(self, script: Path, memory: Path, corpus: Corpus, results: Results) -> None:
        self.script, self.memory, self.corpus, self.results = script, memory, corpus, results
        with memory.open("w") as file:
            for record in corpus.records:
                print(json.dumps({"type": "entity", **entity(record)}), file=file)
                for kind in ("supersedes", "relatedConceptIds"):
                    for target in record.input.get(kind, []):
                        relation = {"type": "relation", "from": record.id, "to": target, "relationType": kind}
                        print(json.dumps(relation), file=file)
        self.server = self.spawn()

    def spawn(self) -> Server:
        return Server(self.memory.parent, "node", self.script, MEMORY_FILE_PATH=str(self.memory))

    def start(self) -> None:
        with self.results.timed("peer start"):
            server = self.spawn()
            expect(bool(server.request("tools/list", {})["tools"]), "the peer's tool list")
        server.close()

    def search(self, words: Iterable[str]) -> None:
        for word in words:
            found = {node["name"] for node in self.server.call("search_nodes", query=word)["entities"]}
            self.results.add("peer search", self.server.elapsed)
            expect(found == self.corpus.searches[word], f"the peer's search for {word}")

    def write(self, records: Iterable[Record]) -> None:
        for new in records:
            created = self.server.call("create_entities", entities=[entity(new)])
            self.results.add("peer write", self.server.elapsed)
            expect(len(created) == 1, "the peer's write")

    def close(self) -> None:
        self.results.add("peer memory", self.server.peak_memory())
        self.server.close()
