"""A git repository, and the fieldbook binary run in it."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from .oracle import Citation
from .releases import Tree

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "measure",
    "GIT_AUTHOR_EMAIL": "measure@example.com",
    "GIT_COMMITTER_NAME": "measure",
    "GIT_COMMITTER_EMAIL": "measure@example.com",
}
FRESH = ("intact", "moved", "reformatted")
LIST_EVIDENCE = ("get-survey", "--kind", "evidence")


@dataclass
class Project:
    root: Path
    binary: Path

    def run(self, *command: str | Path, stdin: str = "") -> str:
        options: dict[str, Any] = {
            "cwd": self.root,
            "env": ENVIRONMENT,
            "input": stdin.encode(),
        }
        result = subprocess.run(command, check=True, stdout=subprocess.PIPE, **options)
        return bytes(result.stdout).decode()

    def write(self, tree: Tree) -> None:
        for path, text in tree.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text)

    def commit(self, tree: Tree) -> None:
        """Makes `tree` all of the source files, in a new commit."""
        self.root.mkdir(exist_ok=True)
        self.run("git", "init", "--quiet")
        self.run("git", "config", "gc.auto", "0")
        for path in self.run("git", "ls-files", "--", ":!.fieldbook").splitlines():
            if path not in tree:
                (self.root / path).unlink()
        self.write(tree)
        self.commit_changes()

    def commit_changes(self) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", "Next version")

    def shallow_clone(self, root: Path) -> "Project":
        self.run("git", "clone", "--quiet", "--depth", "1", self.root.as_uri(), root)
        return Project(root, self.binary)

    def cite(self, citations: list[Citation], at_most: int | None = None) -> dict[str, Citation]:
        """Records the citations. Gives those that were accepted, by evidence id."""
        accepted = {}
        with self.adding_evidence() as add_evidence:
            for citation in citations:
                reply = add_evidence(citation)
                if reply["ok"]:
                    accepted[reply["id"]] = citation
                if len(accepted) == at_most:
                    break
        return accepted

    @contextmanager
    def adding_evidence(self) -> Iterator[Callable[[Citation], Any]]:
        """A function that records a citation through one MCP server, and gives the reply."""
        client = {"name": "measure-drift", "version": "1"}
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": client,
        }
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [self.binary, "mcp"],
            cwd=self.root,
            env=ENVIRONMENT,
            stdin=pipe,
            stdout=pipe,
            text=True,
        ) as server:

            def send(**message: object) -> Any:
                assert server.stdin and server.stdout
                print(
                    json.dumps({"jsonrpc": "2.0", **message}),
                    file=server.stdin,
                    flush=True,
                )
                return json.loads(server.stdout.readline())["result"] if "id" in message else None

            send(id=0, method="initialize", params=hello)
            send(method="notifications/initialized")
            numbers = count(1)

            def add_evidence(citation: Citation) -> Any:
                call = {"name": "add_evidence", "arguments": citation.arguments()}
                reply = send(id=next(numbers), method="tools/call", params=call)
                return json.loads(reply["content"][0]["text"])

            yield add_evidence

    def judge(self) -> dict[str, dict[str, Any]]:
        listing = json.loads(self.run(self.binary, *LIST_EVIDENCE))
        return {item["id"]: item for item in listing["items"]}
