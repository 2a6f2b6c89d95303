"""Child processes: commands, and MCP servers on real stdio."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "2",
    "GIT_CONFIG_KEY_0": "gc.auto",
    "GIT_CONFIG_VALUE_0": "0",
    "GIT_CONFIG_KEY_1": "maintenance.auto",
    "GIT_CONFIG_VALUE_1": "false",
    **{f"GIT_{role}_NAME": "Benchmark" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "benchmark@example.com" for role in ("AUTHOR", "COMMITTER")},
}


def run(directory: Path, *command: str | Path, stdin: str = "") -> bytes:
    done = subprocess.run(command, cwd=directory, env=ENVIRONMENT, input=stdin.encode(), capture_output=True)
    if done.returncode:
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")
    return done.stdout


class Server:
    """An initialised server. `elapsed` is the last round trip in milliseconds, without our own parsing."""

    def __init__(self, directory: Path, *command: str | Path, **environment: str) -> None:
        self.child = subprocess.Popen(
            command,
            cwd=directory,
            env=ENVIRONMENT | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=1 << 16,
        )
        assert self.child.stdin and self.child.stdout
        self.requests, self.replies = self.child.stdin, self.child.stdout
        self.last_id = 0
        self.elapsed = 0.0
        client = {"name": "benchmark", "version": "1"}
        self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self.requests.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

    def request(self, method: str, params: dict[str, Any]) -> Any:
        self.last_id += 1
        line = json.dumps({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).encode()
        started = time.perf_counter()
        self.requests.write(line + b"\n")
        self.requests.flush()
        while True:
            reply = self.replies.readline()
            self.elapsed = (time.perf_counter() - started) * 1000
            if (message := json.loads(reply)).get("id") == self.last_id:
                return message["result"]

    def call(self, tool: str, **arguments: Any) -> Any:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise SystemExit(f"{tool} failed: {text}")
        return json.loads(text) if text.startswith(("{", "[")) else text

    def peak_memory(self) -> float:
        """The most that was ever resident, in megabytes."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1000

    def close(self) -> None:
        self.requests.close()
        self.child.wait()
        self.replies.close()
