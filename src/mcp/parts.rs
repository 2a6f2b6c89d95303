//! Serves a reply that is too large for the host in parts.
//!
//! The later parts are kept in memory, and fetched with a cursor that every tool takes. Fetching one runs
//! nothing, so a write is never repeated and all parts show one state of the base.

use std::collections::VecDeque;

use serde_json::Value;

use super::split;
use crate::commands::{HostLimit, Reply};
use crate::model::{Code, Error, Result, ids};
use crate::render;

const CURSOR_PREFIX: &str = "part-";

/// The key under which a result that is an object says how it goes on.
const NEXT_CURSOR: &str = "next_cursor";

/// What is kept free in a part for its `next_cursor`, and in its notes for the sentences about cursors.
const CURSOR_BYTES: usize = 100;
const CURSOR_NOTES_BYTES: usize = 500;

/// How many divided replies are kept. The oldest gives way.
const KEPT_REPLIES: usize = 8;

/// What a call is answered with: the result or the refusal, then the notes if there are any.
#[derive(Clone)]
pub struct Answer {
    pub texts: Vec<String>,
    pub is_error: bool,
}

impl Answer {
    pub fn whole(outcome: &Result<Reply>) -> Self {
        match outcome {
            Ok(reply) => {
                let text = || reply.text().unwrap_or_default().to_owned();
                let result = reply.json().and_then(|json| serde_json::to_string(json).ok());
                Self::new(result.unwrap_or_else(text), reply.notes(), false)
            }
            Err(error) => Self::new(error.to_json().to_string(), &[], true),
        }
    }

    fn new(result: String, notes: &[String], is_error: bool) -> Self {
        let notes = (!notes.is_empty()).then(|| notes.join("\n"));
        Self { texts: [result].into_iter().chain(notes).collect(), is_error }
    }
}

/// The latest replies that were divided, each under a name that no other server gives.
#[derive(Default)]
pub struct Parts {
    kept: VecDeque<(String, Vec<Answer>)>,
}

impl Parts {
    /// The part that a call asks for, if its cursor is that of a part.
    pub fn fetch(&self, arguments: &Value) -> Option<Answer> {
        let cursor = arguments["cursor"].as_str()?.trim().strip_prefix(CURSOR_PREFIX)?;
        let part = cursor.split_once('-').and_then(|(number, name)| {
            let (_, parts) = self.kept.iter().find(|(kept, _)| kept == name)?;
            parts.get(number.parse::<usize>().ok()?.checked_sub(1)?).cloned()
        });
        Some(part.unwrap_or_else(|| {
            Answer::whole(&Err(Error::new(
                Code::NotFound,
                format!("that cursor names no part of this server's last {KEPT_REPLIES} long replies"),
                "Repeat a read without the cursor. A write has been done, so do not repeat it.",
            )))
        }))
    }

    /// The whole answer if it fits `limit`, and otherwise its first part.
    pub fn fit(&mut self, outcome: &Result<Reply>, limit: Option<HostLimit>) -> Answer {
        let whole = Answer::whole(outcome);
        let size = || whole.texts.iter().map(|text| HostLimit::size_of(text)).sum::<usize>();
        let Some(limit) = limit.filter(|limit| size() > limit.bytes) else { return whole };
        let name = ids::random_id("R");
        let parts = divide(outcome, &whole.texts[0], limit, &name);
        let first = parts[0].clone();
        self.kept.push_front((name, parts));
        self.kept.truncate(KEPT_REPLIES);
        first
    }
}

/// `result` is the outcome's text. Notes that do not fit beside the first piece follow the last.
fn divide(outcome: &Result<Reply>, result: &str, limit: HostLimit, name: &str) -> Vec<Answer> {
    let cursor = |number: usize| format!("{CURSOR_PREFIX}{number}-{name}");
    let (json, notes) = match outcome {
        Ok(reply) => (reply.json().cloned(), reply.notes()),
        Err(error) => (Some(error.to_json()), &[][..]),
    };
    let room = limit.result_bytes();
    let mut pieces = match json {
        _ if HostLimit::size_of(result) <= room => vec![result.to_owned()],
        Some(json) => json_pieces(json, room, cursor).unwrap_or_else(|| split::text(result, room)),
        None => split::text(result, room),
    };
    // The cursor of a listing's next page belongs to the last part, or it would skip the others.
    let (next_page, notes): (Vec<&str>, Vec<&str>) =
        notes.iter().map(String::as_str).partition(|note| render::is_cut_note(note));
    let notes = notes.join("\n");
    let first_notes = split::first_lines(&notes, limit.bytes - room - CURSOR_NOTES_BYTES);
    if first_notes.len() < notes.len() {
        pieces.extend(split::text(&notes[first_notes.len()..], room));
    }
    let total = pieces.len();
    let part = |(number, piece): (usize, String)| {
        let mut notes = vec![if number < total {
            format!(
                "Part {number} of {total}: this host would cut the whole reply. For the next part, repeat the \
                 call with cursor \"{}\". Every tool takes that cursor, and does nothing again.",
                cursor(number + 1)
            )
        } else {
            format!("Part {number} of {total}.")
        }];
        notes.extend((number == 1 && !first_notes.is_empty()).then(|| first_notes.to_owned()));
        notes.extend(next_page.last().filter(|_| number == total).map(|note| (*note).to_owned()));
        Answer::new(piece, &notes, outcome.is_err())
    };
    (1..).zip(pieces).map(part).collect()
}

/// The pieces as JSON text, unless keys alone make one too large. The result's own `next_cursor` moves to the
/// last piece.
fn json_pieces(mut json: Value, room: usize, cursor: impl Fn(usize) -> String) -> Option<Vec<String>> {
    let next_page = json.as_object_mut().and_then(|fields| fields.shift_remove(NEXT_CURSOR));
    let pieces = split::json(json, room - CURSOR_BYTES);
    let total = pieces.len();
    let finish = |(number, mut piece): (usize, Value)| {
        if let Some(fields) = piece.as_object_mut() {
            let next = if number < total { Some(cursor(number + 1).into()) } else { next_page.clone() };
            fields.insert(NEXT_CURSOR.into(), next.unwrap_or_default());
        }
        Some(piece.to_string()).filter(|text| HostLimit::size_of(text) <= room)
    };
    (1..).zip(pieces).map(finish).collect()
}
