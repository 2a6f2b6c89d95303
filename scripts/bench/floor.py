"""What the same work costs with nothing around it: bare SQLite, and a bare synced append."""

import os
import shutil
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from .data import Corpus, Record
from .timing import Results, expect

SCHEMA = """CREATE TABLE events (line TEXT);
CREATE VIRTUAL TABLE search USING fts5 (id UNINDEXED, text, tokenize = 'porter unicode61');"""
SEARCH = "SELECT id, text FROM search WHERE search MATCH ? ORDER BY rank LIMIT 20"
INSERT_LINE = "INSERT INTO events (line) VALUES (?)"
INSERT_TEXT = "INSERT INTO search (id, text) VALUES (?, ?)"


class Floor:
    """`bulk` makes the database that the others use."""

    def __init__(self, folder: Path, corpus: Corpus, results: Results) -> None:
        self.folder, self.corpus, self.results = folder, corpus, results
        self.database = sqlite3.connect(":memory:")

    def connect(self) -> None:
        self.database.close()
        self.database = sqlite3.connect(self.folder / "floor.db")
        self.database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")

    def bulk(self, log: Path) -> None:
        lines = [(line,) for line in log.read_text().splitlines()]
        texts = [(record.id, " ".join(record.texts())) for record in self.corpus.records]
        self.database.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        self.connect()
        self.database.executescript(SCHEMA)
        os.sync()
        with self.results.timed("floor bulk"), self.database:
            self.database.executemany(INSERT_LINE, lines)
            self.database.executemany(INSERT_TEXT, texts)
        self.connect()

    def search(self, words: Iterable[str]) -> None:
        for word in words:
            with self.results.timed("floor search"):
                rows = self.database.execute(SEARCH, [word]).fetchall()
            expect({row[0] for row in rows} == self.corpus.searches[word], "the floor's search")

    def write(self, records: Iterable[Record], lines: Iterable[str]) -> None:
        """`lines` are those that the records became in our log."""
        with (self.folder / "log.jsonl").open("ab", buffering=0) as log:
            for new, line in zip(records, lines, strict=True):
                with self.results.timed("floor append"):
                    log.write(f"{line}\n".encode())
                    os.fdatasync(log.fileno())
                with self.results.timed("floor insert"), self.database:
                    self.database.execute(INSERT_LINE, [line])
                    self.database.execute(INSERT_TEXT, [new.id, " ".join(new.texts())])
