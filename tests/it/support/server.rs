//! A client that speaks raw JSON-RPC, so that it can also send what a real one would not.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, ExitStatus, Stdio};

use serde_json::{Value, json};

use super::{BINARY, Repo};

/// A running `fieldbook mcp`, killed when dropped.
pub struct Server {
    pub child: Child,
    lines: BufReader<ChildStdout>,
    last_id: u64,
    early: HashMap<u64, Value>,
}

impl Server {
    pub fn start(repo: &Repo, flags: &[&str]) -> Self {
        Self::spawn(repo.command(BINARY).arg("mcp").args(flags))
    }

    pub fn spawn(command: &mut std::process::Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap());
        Self { child, lines, last_id: 0, early: HashMap::new() }
    }

    pub fn initialised(self) -> Self {
        self.initialised_with(json!({}))
    }

    pub fn initialised_with(mut self, capabilities: Value) -> Self {
        let client = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client});
        assert_eq!(self.request("initialize", hello)["result"]["serverInfo"]["name"], "fieldbook");
        self.send_line(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        self
    }

    pub fn send_line(&mut self, line: impl ToString) {
        self.child.stdin.as_mut().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    /// The next message; `None` once the server has gone.
    pub fn read_message(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.lines.read_line(&mut line).unwrap();
        line.ends_with('\n').then(|| serde_json::from_str(&line).unwrap())
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn send_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// The whole response to a request.
    #[track_caller]
    pub fn receive(&mut self, id: u64) -> Value {
        while !self.early.contains_key(&id) {
            let message = self.read_message().expect("the server has gone");
            self.early.insert(message["id"].as_u64().unwrap_or(0), message);
        }
        self.early.remove(&id).unwrap()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(id)
    }

    /// The result of a call that was sent, or its refusal. Text that is not JSON comes as a string.
    #[track_caller]
    pub fn outcome(&mut self, id: u64) -> Result<Value, Value> {
        let response = self.receive(id);
        let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
        let value = serde_json::from_str(text).unwrap_or_else(|_| text.into());
        if response["result"]["isError"] == true { Err(value) } else { Ok(value) }
    }

    #[track_caller]
    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let id = self.send_call(tool, arguments);
        self.outcome(id)
    }

    /// Calls a tool, which must succeed.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        match self.try_call(tool, arguments) {
            Ok(result) => result,
            Err(refusal) => panic!("{tool}: {refusal}"),
        }
    }

    /// Calls a tool, which must refuse with this code and a hint. Gives the refusal.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, code: &str) -> Value {
        let refusal = self.try_call(tool, arguments).expect_err(tool);
        assert!(refusal["ok"] == false && refusal["code"] == code && refusal["hint"] != "", "{refusal}");
        refusal
    }

    /// Writes the record `fact.<slug>`.
    #[track_caller]
    pub fn write_fact(&mut self, slug: &str) {
        let input = json!({"slug": slug, "title": slug, "why": "A test needs it."});
        self.call("kb_write", json!({"type": "fact", "input": input}));
    }

    /// Closes stdin, and waits for the server to exit.
    pub fn close(&mut self) -> ExitStatus {
        self.child.stdin.take();
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
