"""Fieldbook, over real stdio and as a command, in turns with the floor and the peer.

A machine's speed drifts from minute to minute, so what a ratio compares is measured in alternating
rounds. Each `yield` gives the other sizes their round.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .data import COMMON_WORD, RECORDS_PER_FILE, Corpus, rare_word, record_id, source_path
from .floor import Floor
from .peer import Peer
from .process import Server, run
from .timing import Results, expect

ROUNDS = 10
LONG_ROUNDS = 6
CALLS = 200
COMMAND_RUNS = 30
PULLS = 5
# Less than any model takes to answer.
PAUSE_SECONDS = 0.5


@dataclass
class Bench:
    """One size, in a fresh clone."""

    binary: Path
    clone: Path
    corpus: Corpus
    results: Results
    floor: Floor
    peer: Peer | None

    def server(self) -> Server:
        return Server(self.clone, self.binary, "mcp")

    def command(self, name: str, *arguments: str, stdin: str = "") -> str:
        with self.results.timed(name):
            return run(self.clone, self.binary, *arguments, stdin=stdin).decode()


def measure(bench: Bench) -> Iterator[None]:
    yield from first_reads(bench)
    yield from starts(bench)
    server = bench.server()
    server.call("get_project_info")
    yield from reads(bench, server)
    yield from writes(bench, server)
    bench.results.add("memory", server.peak_memory())
    server.close()
    if bench.peer:
        bench.peer.close()
    yield from commands(bench)
    pulls(bench.binary, bench.clone, bench.corpus, bench.results)


def first_read(bench: Bench) -> None:
    size, results = bench.corpus.size, bench.results
    shutil.rmtree(bench.clone / ".fieldbook/.local", ignore_errors=True)
    os.sync()
    with results.timed("first read"):
        server = bench.server()
        hits = server.call("kb_query", text=rare_word(0))
    expect([hit["conceptId"] for hit in hits] == [record_id(0)], "the first read")
    results.add("first read memory", server.peak_memory())
    totals = server.call("get_project_info")["totals"]
    expect(totals["records"] == size and totals["findings"] == size // 10, "the totals")
    server.close()


def first_reads(bench: Bench) -> Iterator[None]:
    """Whichever goes first may find the disk still busy with the size before, so they swap."""
    log = bench.clone / ".fieldbook/log.jsonl"
    pair = [partial(first_read, bench), partial(bench.floor.bulk, log)]
    for _ in range(LONG_ROUNDS):
        for work in pair:
            work()
        pair.reverse()
        os.sync()
        yield


def starts(bench: Bench) -> Iterator[None]:
    for _ in range(ROUNDS):
        for _ in range(COMMAND_RUNS // ROUNDS):
            with bench.results.timed("start"):
                server = bench.server()
                tools = server.request("tools/list", {})["tools"]
            expect(len(tools) > 50, "the tool list")
            server.close()
        if bench.peer:
            bench.peer.start()
        for name, pause in [("first call at once", 0), ("first call", PAUSE_SECONDS)]:
            server = bench.server()
            time.sleep(pause)
            expect(rare_word(0) in json.dumps(server.call("kb_show", conceptId=record_id(0))), "a first call")
            bench.results.add(name, server.elapsed)
            server.close()
        yield


def reads(bench: Bench, server: Server) -> Iterator[None]:
    corpus, results = bench.corpus, bench.results
    for turn in range(ROUNDS):
        words = list(corpus.searches)[turn::ROUNDS]
        for word in words:
            hits = server.call("kb_query", text=word, includeNonCurrent=True, limit=20)
            results.add("search", server.elapsed)
            expect({hit["conceptId"] for hit in hits} == corpus.searches[word], f"a search for {word}")
        for number in corpus.numbers[turn::ROUNDS]:
            for name, text in [("rare search", rare_word(number)), ("part search", rare_word(number)[2:-1])]:
                hits = server.call("kb_query", text=text)
                results.add(name, server.elapsed)
                expect([hit["conceptId"] for hit in hits] == [record_id(number)], f"a search for {text}")
            shown = server.call("kb_show", conceptId=record_id(number))
            results.add("show", server.elapsed)
            expect(corpus.records[number].input["title"] in json.dumps(shown), "show")
            why = server.call("describe_locus", locus=source_path(number // RECORDS_PER_FILE))
            results.add("why", server.elapsed)
            expect("observation" in json.dumps(why) and "drifted" not in json.dumps(why), "why")
        for _ in range(COMMAND_RUNS // ROUNDS):
            hits = server.call("kb_query", text=COMMON_WORD)
            results.add("common search", server.elapsed)
            expect(
                bool(hits) and all(COMMON_WORD in json.dumps(hit).lower() for hit in hits), "a common word"
            )
            expect(not server.call("kb_load")["loaded"], "a refused load")
            results.add("refused load", server.elapsed)
        bench.floor.search(words)
        if bench.peer:
            bench.peer.search(words[:2])
        yield


def writes(bench: Bench, server: Server) -> Iterator[None]:
    log = bench.clone / ".fieldbook/log.jsonl"
    for turn in range(ROUNDS):
        records = [bench.corpus.new_record(index) for index in range(turn, CALLS, ROUNDS)]
        # The peer does not sync, and its writes must not be left for ours to wait on.
        os.sync()
        logged = log.stat().st_size
        for new in records:
            written = server.call("kb_write", type=new.type, input=new.input)
            bench.results.add("write", server.elapsed)
            bench.results.add("anchored write" if "anchors" in new.input else "plain write", server.elapsed)
            is_there = (bench.clone / f".fieldbook/{new.id}.md").exists()
            expect(written["conceptId"] == new.id and "warnings" not in written and is_there, "a write")
        with log.open() as added:
            added.seek(logged)
            bench.floor.write(records, added.read().splitlines())
        if bench.peer:
            bench.peer.write(records[:2])
        yield


def commands(bench: Bench) -> Iterator[None]:
    corpus, timed = bench.corpus, bench.command
    os.sync()
    for index, (number, word) in enumerate(zip(corpus.numbers[:COMMAND_RUNS], corpus.searches, strict=False)):
        with bench.results.timed("floor stat"):
            run(bench.clone, "find", ".fieldbook", "-maxdepth", "1", "-mtime", "+99999")
        hits = {hit["conceptId"] for hit in json.loads(timed("cli query", "query", word))}
        expect(hits >= corpus.searches[word], "query")
        expect(rare_word(number) in timed("cli show", "show", record_id(number)), "show")
        expect("observation" in timed("cli why", "why", source_path(number // RECORDS_PER_FILE)), "why")
        new = corpus.new_record(1000 + index)
        expect(new.id in timed("cli write", "write", new.type, stdin=json.dumps(new.input)), "write")
    for _ in range(ROUNDS):
        yield
        expect(timed("catalog", "catalog").count("\n- ") == corpus.size + CALLS + COMMAND_RUNS, "catalog")
        expect(json.loads(timed("sync", "sync"))["ok"], "sync")


def pulls(binary: Path, clone: Path, corpus: Corpus, results: Results) -> None:
    """Ten events arrive by a fast-forward, which is what a pull does to the files."""

    def git(*arguments: str) -> None:
        run(clone, "git", *arguments)

    def commit() -> None:
        git("add", "-A")
        git("commit", "-q", "-m", "More")

    commit()
    git("tag", "before")
    server = Server(clone, binary, "mcp")
    for pull in range(2 * PULLS):
        for index in range(10):
            new = corpus.new_record(2000 + 10 * pull + index)
            server.call("kb_write", type=new.type, input=new.input)
        commit()
        git("tag", f"pull{pull}")
    server.close()
    # A store that had seen these events before would have less to do.
    git("reset", "-q", "--hard", "before")
    shutil.rmtree(clone / ".fieldbook/.local")
    server = Server(clone, binary, "mcp")
    server.call("get_project_info")
    for pull in range(2 * PULLS):
        if pull == PULLS:
            server.close()
        git("merge", "-q", "--ff-only", f"pull{pull}")
        os.sync()
        new = corpus.new_record(2009 + 10 * pull)
        if pull < PULLS:
            shown = server.call("kb_show", conceptId=new.id)
            results.add("pull", server.elapsed)
        else:
            with results.timed("cli pull"):
                printed = run(clone, binary, "show", new.id)
            shown = json.loads(printed)
        expect(shown["description"] == "Added later." and not shown["workingCopy"], "a pulled record")
