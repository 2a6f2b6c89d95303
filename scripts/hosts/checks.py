"""What must reach the model in each host. Each check has a new project, and gives its facts."""

import json
from collections.abc import Callable

from . import sessions
from .model import Call, Json, Model
from .sessions import Machine

Facts = dict[str, bool]

SOURCE = "src/app.ts"
FIRST_LINE = "export const one = 1;"
FORBIDDEN = 'import fs from "node:fs";'
RULE = {
    "slug": "no-node",
    "title": "Nothing under src imports from Node",
    "why": "It also runs in browsers.",
    "materiality": "blocking",
    "anchors": [{"file": "src/**"}],
    "checks": [{"paths": ["src/**"], "pattern": 'from "node:', "max": 0}],
}
# How each hook's text begins. The start-up block shows the rule too, so its title would prove nothing.
ON_READ = "Fieldbook has 1 recorded item about"
ON_EDIT = "Fieldbook: this edit"
ON_STOP = "Fieldbook: this session's edits"


def set_up(machine: Machine, host: str, scope: list[str]) -> None:
    (machine.home / ".codex").mkdir(parents=True)
    (machine.project / "src").mkdir(parents=True)
    (machine.project / SOURCE).write_text(FIRST_LINE + "\n")
    machine.run("git", "init", "-q")
    machine.run("fieldbook", "write", "constraint", stdin=json.dumps(RULE))
    machine.run("fieldbook", "install", host, *scope)
    machine.run("git", "add", ".")
    machine.run(
        "git", "-c", "user.name=Check", "-c", "user.email=check@example.com", "commit", "-qm", "Begin"
    )


def session(machine: Machine, host: str, calls: list[Call | None], follow_up: str = "") -> list[Json]:
    """The requests that the model was sent. With `follow_up`, Claude Code continues its last session."""
    model = Model(calls)
    if host == "claude":
        sessions.claude(machine, model.url, follow_up)
    else:
        sessions.codex(machine, model.url)
    model.shutdown()
    return model.requests


def notices(request: Json, opening: str) -> list[str]:
    """The text that follows each `opening` in a request."""
    return [after[:1000] for after in json.dumps(request).split(opening)[1:]]


def read(machine: Machine, host: str) -> Call:
    if host == "claude":
        return Call("Read", {"file_path": str(machine.project / SOURCE)})
    return Call("exec_command", {"cmd": f"sed -n '1,20p' {SOURCE}"})


def edit(machine: Machine, host: str) -> Call:
    if host == "claude":
        change = {"old_string": FIRST_LINE, "new_string": f"{FORBIDDEN}\n{FIRST_LINE}"}
        return Call("Edit", {"file_path": str(machine.project / SOURCE)} | change)
    patch = f"*** Begin Patch\n*** Update File: {SOURCE}\n@@\n+{FORBIDDEN}\n {FIRST_LINE}\n*** End Patch"
    return Call("exec_command", {"cmd": f"apply_patch <<'EOF'\n{patch}\nEOF"})


def write_fact(slug: str) -> Call:
    fact = {"slug": slug, "title": f"Written as {slug}", "why": "A check needs it."}
    return Call("kb_write", {"type": "fact", "input": fact}, is_ours=True)


def subagent(**more: str) -> Call:
    task = {"description": "Help", "prompt": "Help.", "subagent_type": "general-purpose"}
    return Call("Agent", task | {"run_in_background": False} | more)


def first_of_user(request: Json) -> str:
    """Both hosts put the instructions file there, and the server's instructions elsewhere."""
    messages = request.get("messages") or request["input"]
    return json.dumps(next(message for message in messages if message.get("role") == "user"))


def start_and_tools(machine: Machine, host: str) -> Facts:
    survey = {"tool": "upsert_subsystem", "arguments": {"id": "app", "name": "The surveyed application"}}
    calls: list[Call | None] = [write_fact("during"), Call("call_tool", survey, is_ours=True)]
    requests = session(machine, host, calls)
    first = json.dumps(requests[0])
    return {
        "the start-up hook shows the base": str(RULE["title"]) in first,
        "the instructions file is read": "This project keeps its memory" in first_of_user(requests[0]),
        "the skill is listed": "- fieldbook:" in first,
        "the short tool list is offered": "get_project_info" in first and "verify_finding_fix" not in first,
        "a call writes to the project's base": (machine.project / ".fieldbook/fact.during.md").exists(),
        "a survey call works": "The surveyed application"
        in machine.run("fieldbook", "get-survey", "--kind", "subsystems"),
    }


def read_edit_stop(machine: Machine, host: str) -> Facts:
    """The model calls no tool of Fieldbook's."""
    requests = session(machine, host, [read(machine, host), read(machine, host), edit(machine, host)])
    on_read, on_edit = notices(requests[1], ON_READ), notices(requests[3], ON_EDIT)
    return {
        "a read brings the rule": any(str(RULE["title"]) in notice for notice in on_read),
        "a second read does not": len(notices(requests[2], ON_READ)) == 1,
        "an edit brings the violation": len(on_edit) == 1 and "violated: " in on_edit[0],
        "the turn ends with one reminder": len(requests) == 5 and bool(notices(requests[4], ON_STOP)),
    }


def compaction(machine: Machine, host: str) -> Facts:
    rule = {"slug": "during", "title": "Written in the session", "why": "A check needs it."}
    write = Call(
        "kb_write", {"type": "constraint", "input": rule | {"materiality": "blocking"}}, is_ours=True
    )
    first, second = read(machine, host), read(machine, host)
    if host == "claude":
        session(machine, host, [write, first])
        session(machine, host, [], "/compact")
        *_, before, after = session(machine, host, [second], "Go on.")
    else:
        first.fills_context = True
        *_, before, after = session(machine, host, [write, first, second])
    # Claude Code is started again here, and so runs the hook of a resumed session too.
    blocks = 2 if host == "claude" else 1
    return {
        "the start-up hook runs after compaction": json.dumps(before).count(rule["title"]) >= blocks,
        "a read brings the rule again": not notices(before, ON_READ) and len(notices(after, ON_READ)) == 1,
    }


def subagents(machine: Machine, host: str) -> Facts:
    _, _, start, after_read, *_ = session(
        machine, host, [read(machine, host), subagent(), read(machine, host)]
    )
    return {
        "a subagent starts with the base": str(RULE["title"]) in json.dumps(start)
        and not notices(start, ON_READ),
        "a subagent's read brings the rule": len(notices(after_read, ON_READ)) == 1,
    }


def worktrees(machine: Machine, host: str) -> Facts:
    calls: list[Call | None] = [subagent(isolation="worktree"), write_fact("isolated"), None]
    calls += [Call("EnterWorktree", {"name": "side"}), write_fact("entered")]
    calls += [Call("ExitWorktree", {"action": "keep"}), write_fact("left")]
    session(machine, host, calls)

    def places(slug: str) -> list[str]:
        found = machine.project.rglob(f".fieldbook/fact.{slug}.md")
        return [path.parent.parent.name.split("-")[0] for path in found]

    return {
        "a write follows the agent into a worktree, and out": places("entered") + places("left")
        == ["side", "project"],
        "a write follows a subagent into its own": places("isolated") == ["agent"],
    }


COMMON: list[Callable[[Machine, str], Facts]] = [start_and_tools, read_edit_stop, compaction]
ALL = {"claude": [*COMMON, subagents, worktrees], "codex": COMMON}
