"""The results as markdown tables."""

import math

from .timing import Results

LABELS = {
    "start": "Start to the tool list",
    "first call": "A server's first call, half a second after its start",
    "first call at once": "A server's first call, at once",
    "search": "MCP search, 5 to 20 hits",
    "rare search": "MCP search, one hit",
    "part search": "MCP search, one hit by a part of a word",
    "common search": "MCP search, a word in a third of the records",
    "show": "MCP show",
    "why": "MCP why",
    "write": "MCP write",
    "plain write": "MCP write, those without an anchor",
    "anchored write": "MCP write, those with one",
    "refused load": "MCP load, refused",
    "pull": "MCP show, after a pull of 10 events",
    "memory": "The server's peak memory (MB)",
    "cli query": "CLI query",
    "cli show": "CLI show",
    "cli why": "CLI why",
    "cli write": "CLI write",
    "cli pull": "CLI show, after a pull of 10 events",
    "catalog": "CLI catalog",
    "sync": "CLI sync",
    "first read": "First read of a fresh clone",
    "first read memory": "Its peak memory (MB)",
    "peer start": "Peer: start to the tool list",
    "peer search": "Peer: search",
    "peer write": "Peer: write, not synced",
    "peer memory": "Peer: peak memory (MB)",
    "floor search": "Floor: FTS5 query",
    "floor insert": "Floor: synced insert",
    "floor append": "Floor: synced append",
    "floor stat": "Floor: start a process and stat every file",
    "floor bulk": "Floor: bulk insertion",
}

# With fewer samples, the 99th percentile is only the slowest.
P99_SAMPLES = 20


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def figures(results: dict[int, Results]) -> str:
    def cell(of_size: Results, name: str) -> str:
        p99 = f" ({number(of_size.p99(name))})" if len(of_size.samples[name]) >= P99_SAMPLES else ""
        return number(of_size.median(name)) + p99

    names = [name for name in LABELS if all(name in of_size.samples for of_size in results.values())]
    rows = [[LABELS[name], *(cell(of_size, name) for of_size in results.values())] for name in names]
    return table(["Median (p99), in ms", *(f"{size:,} records" for size in results)], rows)


def targets(results: dict[int, Results]) -> str:
    at = results[10_000].median
    at_least = [
        ("Start: the peer ÷ ours", at("peer start") / at("start"), 50.0),
        ("Search: the peer ÷ ours", at("peer search") / at("search"), 30),
        ("Write: the peer ÷ ours", at("peer write") / at("write"), 15),
        ("Memory: the peer ÷ ours", at("peer memory") / at("memory"), 5),
        ("The first read ÷ a pull, on a server", at("first read") / at("pull"), 20),
        ("The first read ÷ a pull, on the CLI", at("first read") / at("cli pull"), 20),
    ]
    at_most = [
        (f"CLI {verb} ÷ the stat floor", at(f"cli {verb}") / at("floor stat"), 1.5) for verb in CLI_VERBS
    ]
    if 100_000 in results:
        for name, limit in GROWTH_LIMITS.items():
            at_most.append(
                (f"{LABELS[name]}: 100,000 ÷ 10,000", results[100_000].median(name) / at(name), limit)
            )
    rows = [(what, ratio, f"≥ {goal:g}", ratio >= goal) for what, ratio, goal in at_least]
    rows += [(what, ratio, f"≤ {goal:g}", ratio <= goal) for what, ratio, goal in at_most]
    cells = [
        [what, number(ratio), goal, "yes" if met else "**no**"]
        for what, ratio, goal, met in rows
        if not math.isnan(ratio)
    ]
    return table(["Ratio, at 10,000 records", "Measured", "Target", "Met"], cells)


CLI_VERBS = ("query", "show", "why", "write")
GROWTH_LIMITS = {
    "write": 2,
    "show": 2,
    "rare search": 2,
    "part search": 2,
    "catalog": 12,
    "sync": 12,
    "first read": 12,
}


def tables(results: dict[int, Results]) -> str:
    return "\n".join([targets(results), figures(results)] if 10_000 in results else [figures(results)])
