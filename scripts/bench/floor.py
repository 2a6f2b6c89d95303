"""What the same work costs with nothing around it: bare SQLite, and a bare synced append."""

import json
import os
import shutil
import sqlite3
from pathlib import Path

from .data import Corpus
from .timing import Results, expect

INSERT_LINE = "INSERT INTO events (line) VALUES (?)"
INSERT_TEXT = "INSERT INTO search (id, text) VALUES (?, ?)"


def fresh_database(work: Path) -> sqlite3.Connection:
    shutil.rmtree(work / "floor", ignore_errors=True)
    (work / "floor").mkdir()
    database = sqlite3.connect(work / "floor/floor.db")
    database.executescript(
        """PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
        CREATE TABLE events (line TEXT);
        CREATE VIRTUAL TABLE search USING fts5 (id UNINDEXED, text, tokenize = 'porter unicode61');"""
    )
    return database


def measure(work: Path, clone: Path, corpus: Corpus, results: Results) -> None:
    with (clone / ".fieldbook/log.jsonl").open() as log:
        lines = [(line,) for line in log]
    texts = [(record.id, " ".join(record.texts())) for record in corpus.records]
    for _ in range(3):
        database = fresh_database(work)
        os.sync()
        with results.timed("floor bulk"), database:
            database.executemany(INSERT_LINE, lines)
            database.executemany(INSERT_TEXT, texts)
        database.close()

    database = sqlite3.connect(work / "floor/floor.db")
    database.execute("PRAGMA synchronous = FULL")
    for word, holders in corpus.searches.items():
        with results.timed("floor search"):
            query = "SELECT id, text FROM search WHERE search MATCH ? ORDER BY rank LIMIT 20"
            rows = database.execute(query, [word]).fetchall()
        expect({row[0] for row in rows} == holders, "the floor's search")
    with (work / "floor/log.jsonl").open("ab", buffering=0) as appended:
        for index in range(200):
            new = corpus.new_record(index)
            line = json.dumps(new.input)
            with results.timed("floor append"):
                appended.write(f"{line}\n".encode())
                os.fdatasync(appended.fileno())
            with results.timed("floor insert"), database:
                database.execute(INSERT_LINE, [line])
                database.execute(INSERT_TEXT, [new.id, " ".join(new.texts())])
    database.close()
