//! Lines of JSON-RPC on stdin and stdout. A request that cannot be read is refused under its id, and ends
//! nothing.

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorCode, JsonRpcMessage, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::lines::{self, Envelope, Line};
use super::pending::Pending;
use crate::format::json;
use crate::git;
use crate::model::{Code, Error};

/// How long one call may wait for git after stdin has closed.
const GIT_TIMEOUT_AFTER_CLOSE: Duration = Duration::from_secs(2);

const REQUEST: &str = "the request";

pub struct Stdio {
    received: mpsc::UnboundedReceiver<ClientJsonRpcMessage>,
    pending: Pending,
    /// Whether the server has sent a request. rmcp ends a session that opens with a response.
    has_asked: bool,
}

impl Stdio {
    pub fn start(pending: Pending) -> io::Result<Self> {
        // Unbounded, so that a client may write all its requests before it reads an answer.
        let (messages, received) = mpsc::unbounded_channel();
        let reader = Reader { messages, pending: pending.clone() };
        std::thread::Builder::new().spawn(move || {
            let pending = reader.pending.clone();
            // Whether stdin ended or failed, no more requests will come.
            let _ = reader.read_all(&mut io::stdin().lock());
            stop_hung_gits(&pending)
        })?;
        Ok(Self { received, pending, has_asked: false })
    }
}

/// Keeps a hung git from outliving a host that has gone, while calls that get on are left to finish.
fn stop_hung_gits(pending: &Pending) -> ! {
    let closed = Instant::now();
    loop {
        std::thread::sleep(Duration::from_millis(50));
        if closed.elapsed().min(pending.since_last_finished()) > GIT_TIMEOUT_AFTER_CLOSE {
            git::stop_all();
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if answered.is_some_and(|id| !self.pending.finish(id)) {
            return std::future::ready(Ok(()));
        }
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        let line = serde_json::to_string(&message);
        std::future::ready(line.map_err(io::Error::from).and_then(|line| write_line(line, &self.pending)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(message) = self.received.recv().await {
            if self.has_asked || !matches!(message, JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) {
                return Some(message);
            }
        }
        // Once told that the input has ended, rmcp gives the calls only a few seconds.
        self.pending.all_finished().await;
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(line: String, pending: &Pending) -> io::Result<()> {
    io::stdout().lock().write_all((line + "\n").as_bytes()).inspect_err(|_| pending.lose_output())
}

/// The thread that reads stdin.
struct Reader {
    messages: mpsc::UnboundedSender<ClientJsonRpcMessage>,
    pending: Pending,
}

impl Reader {
    fn read_all(self, input: &mut impl BufRead) -> io::Result<()> {
        while let Some(line) = lines::read(input)? {
            match line {
                Line::TooLong(envelopes) => self.refuse_all(envelopes, &json::too_large(REQUEST))?,
                Line::Whole(line) if line.is_empty() => {}
                // The members of a batch are taken, and answered, as if each had a line of its own.
                Line::Whole(line) => match serde_json::from_slice::<Vec<&RawValue>>(&line) {
                    Ok(batch) if !batch.is_empty() => {
                        batch.iter().try_for_each(|member| self.take(member.get().as_bytes()))?;
                    }
                    _ => self.take(&line)?,
                },
            }
        }
        Ok(())
    }

    fn take(&self, text: &[u8]) -> io::Result<()> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let has_id = || lines::envelopes(text).iter().any(|envelope| envelope.id.is_some());
        let Ok(message) = serde_json::from_slice::<ClientJsonRpcMessage>(text) else {
            return self.refuse_all(lines::envelopes(text), &why_unreadable(text));
        };
        match &message {
            JsonRpcMessage::Request(request) => {
                if let Some(error) = wrong_parameters(&request.request) {
                    return self.refuse(json!(request.id), ErrorCode::INVALID_PARAMS, &error);
                }
                if !self.pending.admit(&request.id) {
                    let hint = "Give each request an id of its own.";
                    let error = Error::invalid("an earlier request with this id is not answered yet", hint);
                    return self.refuse(json!(request.id), ErrorCode::INVALID_REQUEST, &error);
                }
            }
            // rmcp reads a request as a notification if it cannot read its id.
            JsonRpcMessage::Notification(_) if has_id() => {
                return self.refuse_all(lines::envelopes(text), &why_unreadable(text));
            }
            JsonRpcMessage::Notification(notice) => {
                // rmcp is not told, since it would drop the answer to a call that has already run.
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification {
                    cancelled.params.request_id.iter().for_each(|id| self.pending.cancel(id));
                    return Ok(());
                }
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
        self.messages.send(message).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Refuses each request on a line. A notification or a response is never answered.
    fn refuse_all(&self, mut envelopes: Vec<Envelope>, error: &Error) -> io::Result<()> {
        let is_garbled = error.code() == Code::InvalidJson;
        let code = if is_garbled { ErrorCode::PARSE_ERROR } else { ErrorCode::INVALID_REQUEST };
        if envelopes.is_empty() {
            envelopes.push(Envelope::default());
        }
        for envelope in envelopes {
            let needs_answer =
                if envelope.has_method { envelope.id.is_some() || is_garbled } else { !envelope.has_outcome };
            if needs_answer {
                self.refuse(envelope.id.unwrap_or_default(), code, error)?;
            }
        }
        Ok(())
    }

    /// Hosts show their model the message alone, so it holds the hint too.
    fn refuse(&self, id: Value, code: ErrorCode, error: &Error) -> io::Result<()> {
        let message = format!("{error}. Nothing was run. {}", error.hint());
        let error = json!({"code": code, "message": message, "data": error.to_json()});
        write_line(json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string(), &self.pending)
    }
}

fn why_unreadable(text: &[u8]) -> Error {
    match json::parse(text, REQUEST) {
        Ok(_) => Error::invalid(
            "the request is not one that MCP defines",
            "Send one JSON-RPC 2.0 request on each line, with a text or a whole number as its id, and the \
             parameters that its method takes.",
        ),
        // A parser that passes over the text of strings objects to everything but a lone surrogate.
        Err(error)
            if error.code() == Code::InvalidJson
                && serde_json::from_slice::<&RawValue>(text).is_ok()
                && has_surrogate(text) =>
        {
            error.with_hint(
                "A text holds half of a character, such as a cut emoji (a lone surrogate). Leave it out.",
            )
        }
        Err(error) => error,
    }
}

fn has_surrogate(text: &[u8]) -> bool {
    text.windows(4).any(|escape| matches!(escape, [b'\\', b'u', b'd' | b'D', b'8'..=b'f']))
}

/// rmcp takes a request whose parameters it cannot read for one of an unknown method.
fn wrong_parameters(request: &ClientRequest) -> Option<Error> {
    let ClientRequest::CustomRequest(request) = request else { return None };
    let hint = match request.method.as_str() {
        "tools/call" | "prompts/get" => "Give `name` as text, and `arguments` as a JSON object.",
        "initialize" => "Give `protocolVersion`, `capabilities`, and `clientInfo` with `name` and `version`.",
        _ => return None,
    };
    Some(Error::invalid(format!("the parameters of {} cannot be read", request.method), hint))
}
