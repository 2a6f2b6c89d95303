"""Fieldbook, over real stdio and as a command."""

import json
import os
import shutil
from pathlib import Path

from .data import COMMON_WORD, RECORDS_PER_FILE, Corpus, rare_word, record_id, source_path
from .process import Server, run
from .timing import Results, expect

COMMAND_RUNS = 30
PULLS = 5


def measure(binary: Path, work: Path, origin: Path, corpus: Corpus, results: Results) -> Path:
    """Gives the clone that was measured."""
    clone = work / "clone"
    shutil.rmtree(clone, ignore_errors=True)
    run(work, "git", "clone", "-q", origin, clone)
    first_read(binary, clone, corpus, results)
    over_mcp(binary, clone, corpus, results)
    as_command(binary, clone, corpus, results)
    pulls(binary, clone, corpus, results)
    return clone


def first_read(binary: Path, clone: Path, corpus: Corpus, results: Results) -> None:
    for _ in range(3):
        shutil.rmtree(clone / ".fieldbook/.local", ignore_errors=True)
        os.sync()
        with results.timed("first read"):
            server = Server(clone, binary, "mcp")
            hits = server.call("kb_query", text=rare_word(0))
        expect([hit["conceptId"] for hit in hits] == [record_id(0)], "the first read")
        results.add("first read memory", server.peak_memory())
        totals = server.call("get_project_info")["totals"]
        expect(totals["records"] == corpus.size and totals["findings"] == corpus.size // 10, "the totals")
        server.close()
    os.sync()


def over_mcp(binary: Path, clone: Path, corpus: Corpus, results: Results) -> None:
    for _ in range(COMMAND_RUNS):
        with results.timed("start"):
            server = Server(clone, binary, "mcp")
            tools = server.request("tools/list", {})["tools"]
        expect(len(tools) > 50, "the tool list")
        server.close()

    server = Server(clone, binary, "mcp")
    server.call("kb_show", conceptId=record_id(0))
    results.add("first call", server.elapsed)
    for word, holders in corpus.searches.items():
        hits = server.call("kb_query", text=word, includeNonCurrent=True, limit=20)
        results.add("search", server.elapsed)
        expect({hit["conceptId"] for hit in hits} == holders, f"a search for {word}")
    for number in corpus.numbers:
        hits = server.call("kb_query", text=rare_word(number))
        results.add("rare search", server.elapsed)
        expect([hit["conceptId"] for hit in hits] == [record_id(number)], "a search for a rare word")
        shown = server.call("kb_show", conceptId=record_id(number))
        results.add("show", server.elapsed)
        expect(corpus.records[number].input["title"] in json.dumps(shown), "show")
        why = server.call("describe_locus", locus=source_path(number // RECORDS_PER_FILE))
        results.add("why", server.elapsed)
        expect("observation" in json.dumps(why) and "drifted" not in json.dumps(why), "why")
    for _ in range(COMMAND_RUNS):
        hits = server.call("kb_query", text=COMMON_WORD)
        results.add("common search", server.elapsed)
        expect(bool(hits) and all(COMMON_WORD in json.dumps(hit).lower() for hit in hits), "a common word")
        expect(not server.call("kb_load")["loaded"], "a refused load")
        results.add("refused load", server.elapsed)
    for index in range(200):
        new = corpus.new_record(index)
        written = server.call("kb_write", type=new.type, input=new.input)
        results.add("write", server.elapsed)
        expect(written["conceptId"] == new.id and (clone / f".fieldbook/{new.id}.md").exists(), "a write")
    results.add("memory", server.peak_memory())
    server.close()


def as_command(binary: Path, clone: Path, corpus: Corpus, results: Results) -> None:
    def timed(name: str, *arguments: str, stdin: str = "") -> str:
        with results.timed(name):
            return run(clone, binary, *arguments, stdin=stdin).decode()

    for index, (number, word) in enumerate(zip(corpus.numbers[:COMMAND_RUNS], corpus.searches, strict=False)):
        # The floor is taken in the same loop, so that both see the same caches and the same noise.
        with results.timed("floor stat"):
            run(clone, "find", ".fieldbook", "-maxdepth", "1", "-mtime", "+99999")
        hits = {hit["conceptId"] for hit in json.loads(timed("cli query", "query", word))}
        expect(hits >= corpus.searches[word], "query")
        expect(rare_word(number) in timed("cli show", "show", record_id(number)), "show")
        expect("observation" in timed("cli why", "why", source_path(number // RECORDS_PER_FILE)), "why")
        new = corpus.new_record(1000 + index)
        expect(new.id in timed("cli write", "write", new.type, stdin=json.dumps(new.input)), "write")
    for _ in range(3):
        expect(timed("catalog", "catalog").count("\n- ") == corpus.size + 200 + COMMAND_RUNS, "catalog")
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
