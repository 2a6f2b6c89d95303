"""A session in each host, with a stand-in for the model."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Machine:
    """A project and a home folder that last for one check."""

    project: Path
    home: Path
    search_path: str

    def run(self, *command: str, stdin: str = "", **environment: str) -> str:
        environment |= {"HOME": str(self.home), "PATH": self.search_path}
        done = subprocess.run(
            command,
            cwd=self.project,
            env=environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        if done.returncode:
            raise SystemExit(f"{command} failed: {done.stdout}{done.stderr}")
        return done.stdout


def claude(machine: Machine, model_url: str, follow_up: str) -> None:
    environment = {
        "ANTHROPIC_BASE_URL": model_url,
        "ANTHROPIC_API_KEY": "stand-in",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    allowed = "--allowedTools=mcp__fieldbook,Read,Edit,Agent,EnterWorktree,ExitWorktree"
    prompt = [follow_up, "--continue"] if follow_up else ["Begin."]
    machine.run("claude", "--print", *prompt, allowed, **environment)


def codex(machine: Machine, model_url: str) -> None:
    with (machine.home / ".codex/config.toml").open("a") as config:
        config.write(
            f"""
[model_providers.stand-in]
name = "stand-in"
base_url = "{model_url}"

[analytics]
enabled = false

[projects."{machine.project}"]
trust_level = "trusted"
"""
        )
    settings = [
        "model_provider=stand-in",
        "model=stand-in",
        "model_auto_compact_token_limit=100000",
        "check_for_update_on_startup=false",
    ]
    flags = ["--dangerously-bypass-hook-trust", "--disable=plugins", "--disable=apps"]
    machine.run("codex", "exec", *flags, *(f"--config={setting}" for setting in settings), "Begin.")
