//! Lines of JSON-RPC on stdin and stdout. A line that cannot be read is answered, and ends nothing.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::ToolSet;
use crate::git;
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error};
use crate::text::json;

/// How long a git may go on after the client has gone.
const LAST_GIT_PATIENCE: Duration = Duration::from_secs(2);

/// How far from either end of an unreadable line its id is looked for.
const ID_REACH: usize = 120;

pub struct Stdio {
    received: mpsc::Receiver<ClientJsonRpcMessage>,
    tools: ToolSet,
}

impl Stdio {
    pub fn start(tools: ToolSet) -> io::Result<Self> {
        let (sender, received) = mpsc::channel(64);
        std::thread::Builder::new().spawn(move || {
            // Whether stdin ended or failed, the client has gone.
            let _ = read_all(&mut io::stdin().lock(), &sender);
            drop(sender);
            std::thread::sleep(LAST_GIT_PATIENCE);
            loop {
                git::stop_all();
                std::thread::sleep(Duration::from_millis(50));
            }
        })?;
        Ok(Self { received, tools })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let line = serde_json::to_string(&message).map(|line| match &message {
            ServerJsonRpcMessage::Response(reply)
                if matches!(reply.result, ServerResult::ListToolsResult(_)) =>
            {
                self.tools.fill_in(&line)
            }
            _ => line,
        });
        std::future::ready(line.map_err(io::Error::from).and_then(send))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.received.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn send(line: String) -> io::Result<()> {
    io::stdout().lock().write_all((line + "\n").as_bytes())
}

fn read_all(input: &mut impl BufRead, messages: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut has_begun = false;
    while let Some((line, is_whole)) = read_line(input)? {
        if line.trim_ascii().is_empty() {
            continue;
        }
        let message = is_whole.then(|| serde_json::from_slice::<ClientJsonRpcMessage>(&line).ok()).flatten();
        match &message {
            None => refuse(&line, is_whole)?,
            Some(ClientJsonRpcMessage::Request(request)) => {
                has_begun |= !matches!(
                    request.request,
                    ClientRequest::PingRequest(_) | ClientRequest::DiscoverRequest(_)
                );
            }
            // rmcp would end the session over anything but a request at this point.
            Some(_) if !has_begun => continue,
            Some(_) => {}
        }
        if message.is_some_and(|message| messages.blocking_send(message).is_err()) {
            break;
        }
    }
    Ok(())
}

/// The next line, and whether it is whole. Of one past the limit only the two ends are kept.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<(Vec<u8>, bool)>> {
    let (mut line, mut is_whole) = (Vec::new(), true);
    while input.take(MAX_INPUT_BYTES as u64 + 2).read_until(b'\n', &mut line)? > 0 {
        if line.trim_ascii_end().len() > MAX_INPUT_BYTES || line.len() > 2 * MAX_INPUT_BYTES {
            line.drain(ID_REACH..line.len() - ID_REACH);
            is_whole = false;
        }
        if line.ends_with(b"\n") {
            break;
        }
    }
    Ok((!line.is_empty()).then_some((line, is_whole)))
}

fn refuse(line: &[u8], is_whole: bool) -> io::Result<()> {
    let parsed =
        if is_whole { json::parse(line, "the request") } else { Err(json::too_large("the request")) };
    let (id, error) = match parsed {
        // A notification is never answered.
        Ok(message) if message["method"].is_string() && message.get("id").is_none() => return Ok(()),
        Ok(message) => {
            let hint =
                "Send one JSON-RPC 2.0 request on each line, with the parameters that its method takes.";
            (message["id"].clone(), Error::invalid("the request is not one that MCP defines", hint))
        }
        Err(error) if error.code() == Code::LimitExceeded => (find_id(line), error),
        Err(error) => (Value::Null, error),
    };
    let code = if error.code() == Code::InvalidJson { -32700 } else { -32600 };
    let error = json!({"code": code, "message": error.message(), "data": error.to_json()});
    send(json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string())
}

/// Clients put the id first or last, so that one who sent too much can still be told.
fn find_id(line: &[u8]) -> Value {
    let value_after = |part: &[u8], at: usize| {
        let rest = part[at + 4..].trim_ascii_start().strip_prefix(b":")?;
        serde_json::Deserializer::from_slice(rest).into_iter::<Value>().next()?.ok()
    };
    let (head, tail) = (&line[..line.len().min(ID_REACH)], &line[line.len().saturating_sub(ID_REACH)..]);
    let head = &head[..memchr::memmem::find(head, b"\"params\"").unwrap_or(head.len())];
    let first = memchr::memmem::find(head, b"\"id\"").and_then(|at| value_after(head, at));
    first.or_else(|| value_after(tail, memchr::memmem::rfind(tail, b"\"id\"")?)).unwrap_or_default()
}
