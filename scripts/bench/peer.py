"""The reference memory server of the Model Context Protocol, on the same records."""

import json
import subprocess
from pathlib import Path
from typing import Any

from .data import Corpus, Record
from .process import Server
from .timing import Results, expect

PACKAGE = "@modelcontextprotocol/server-memory"
VERSION = "2026.8.31"
RUNS = 20


def install(work: Path) -> Path:
    script = work / "peer/node_modules" / PACKAGE / "dist/index.js"
    if not script.exists():
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", work / "peer", f"{PACKAGE}@{VERSION}"], check=True
        )
    return script


def entity(record: Record) -> dict[str, Any]:
    return {"name": record.id, "entityType": record.type, "observations": record.texts()}


def measure(script: Path, work: Path, corpus: Corpus, results: Results) -> None:
    memory = work / "peer/memory.jsonl"
    with memory.open("w") as file:
        for record in corpus.records:
            print(json.dumps({"type": "entity", **entity(record)}), file=file)
            for kind in ("supersedes", "relatedConceptIds"):
                for target in record.input.get(kind, []):
                    relation = {"type": "relation", "from": record.id, "to": target, "relationType": kind}
                    print(json.dumps(relation), file=file)

    for _ in range(RUNS // 2):
        with results.timed("peer start"):
            server = Server(work, "node", script, MEMORY_FILE_PATH=str(memory))
            expect(bool(server.request("tools/list", {})["tools"]), "the peer's tool list")
        server.close()
    server = Server(work, "node", script, MEMORY_FILE_PATH=str(memory))
    for word, holders in list(corpus.searches.items())[:RUNS]:
        found = server.call("search_nodes", query=word)
        results.add("peer search", server.elapsed)
        expect({node["name"] for node in found["entities"]} == holders, f"the peer's search for {word}")
    for index in range(RUNS):
        created = server.call("create_entities", entities=[entity(corpus.new_record(index))])
        results.add("peer write", server.elapsed)
        expect(len(created) == 1, "the peer's write")
    results.add("peer memory", server.peak_memory())
    server.close()
