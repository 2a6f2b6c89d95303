//! Divides JSON or text into pieces of a given size, each of them valid by itself. Nothing is left out.

use serde_json::{Map, Value};

use crate::commands::HostLimit;

/// With less room than this, a piece would be mostly brackets.
const LEAST_ROOM: usize = 64;

/// What the quotes around a JSON string count for.
const QUOTES: usize = 4;

fn size(value: &Value) -> usize {
    HostLimit::size_of(&value.to_string())
}

/// Values of the same shape as `value`. A list or a text that is cut goes on under the same key in the next.
/// A piece is larger than `room` only where keys alone fill it.
pub fn json(value: Value, room: usize) -> Vec<Value> {
    if room < LEAST_ROOM || size(&value) <= room {
        return vec![value];
    }
    match value {
        Value::String(text) => {
            let size = |part: &str| size(&part.into()) - QUOTES;
            let lines = text.split_inclusive('\n').flat_map(|line| characters(line, room - QUOTES, size));
            let groups = pack(lines.map(|line| (line, size(line))), room - QUOTES);
            groups.into_iter().map(|lines| lines.concat().into()).collect()
        }
        Value::Array(items) => array(items, room - "[]".len()),
        Value::Object(fields) => object(fields, room - "{}".len()),
        scalar => vec![scalar],
    }
}

/// Only an item that is too large by itself is divided, and then each piece of it stands alone.
fn array(items: Vec<Value>, room: usize) -> Vec<Value> {
    let sized = items.into_iter().flat_map(|item| {
        let pieces = json(item, room - 1);
        let size = if let [whole] = pieces.as_slice() { size(whole) + 1 } else { room };
        pieces.into_iter().map(move |piece| (piece, size))
    });
    pack(sized, room).into_iter().map(Value::Array).collect()
}

/// The small fields come first, since they say what the large ones are: an id, a standing, a count.
fn object(fields: Map<String, Value>, room: usize) -> Vec<Value> {
    let label = |key: &str| size(&key.into()) + ":,".len();
    let mut fields: Vec<_> =
        fields.into_iter().map(|(key, value)| (label(&key) + size(&value), key, value)).collect();
    fields.sort_by_key(|(size, ..)| *size);
    let (mut done, mut open, mut used) = (Vec::new(), Map::new(), 0);
    for (field_size, key, value) in fields {
        if used + field_size > room && used > room / 2 {
            done.push(std::mem::take(&mut open).into());
            used = 0;
        }
        let label = label(&key);
        for (index, piece) in json(value, room.saturating_sub(used + label)).into_iter().enumerate() {
            if index > 0 {
                done.push(std::mem::take(&mut open).into());
                used = 0;
            }
            used += label + size(&piece);
            open.insert(key.clone(), piece);
        }
    }
    done.push(open.into());
    done
}

/// Pieces of markdown or other text that end with a line. A code fence that is cut is closed and opened again,
/// so that quoted text stays quoted.
pub fn text(text: &str, room: usize) -> Vec<String> {
    let (mut done, mut open, mut used) = (Vec::new(), String::new(), 0);
    let mut fence: Option<&str> = None;
    for line in text.split_inclusive('\n') {
        let after = match (fence, fence_mark(line).filter(|mark| mark.len() < room / 8)) {
            (None, mark) => mark,
            (Some(opener), Some(mark)) if mark.starts_with(opener) && line.trim() == mark => None,
            _ => fence,
        };
        let closing = after.map_or(0, |mark| mark.len() + HostLimit::size_of("\n\n"));
        for part in characters(line, room - 2 * closing, HostLimit::size_of) {
            let size = HostLimit::size_of(part);
            if used + size + closing > room && !open.is_empty() {
                let mark = fence.map(|mark| format!("{mark}\n")).unwrap_or_default();
                let line_end = if fence.is_none() || open.ends_with('\n') { "" } else { "\n" };
                used = HostLimit::size_of(&mark);
                done.push(std::mem::replace(&mut open, mark.clone()) + line_end + &mark);
            }
            open.push_str(part);
            used += size;
        }
        fence = after;
    }
    done.push(open);
    done
}

/// As many whole lines from the start of `text` as fit.
pub fn first_lines(text: &str, room: usize) -> &str {
    let mut used = 0;
    let fitting = text.split_inclusive('\n').take_while(|line| {
        used += HostLimit::size_of(line);
        used <= room
    });
    &text[..fitting.map(str::len).sum()]
}

/// The backticks or tildes of a line that is a code fence.
fn fence_mark(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(' ');
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = line.trim_start_matches(sign);
    Some(&line[..line.len() - info.len()]).filter(|mark| mark.len() >= 3 && !info.contains('`'))
}

/// `line` whole if it fits, and otherwise cut between characters.
fn characters(line: &str, room: usize, size: impl Fn(&str) -> usize) -> Vec<&str> {
    if size(line) <= room {
        return vec![line];
    }
    let (mut parts, mut start, mut used) = (Vec::new(), 0, 0);
    for (at, character) in line.char_indices() {
        let width = size(&line[at..at + character.len_utf8()]);
        if used + width > room {
            parts.push(&line[start..at]);
            (start, used) = (at, 0);
        }
        used += width;
    }
    parts.push(&line[start..]);
    parts
}

/// Groups consecutive things, each given with its size, so that no group is larger than `room`.
fn pack<T>(sized: impl Iterator<Item = (T, usize)>, room: usize) -> Vec<Vec<T>> {
    let (mut groups, mut used) = (Vec::<Vec<T>>::new(), 0);
    for (thing, size) in sized {
        match groups.last_mut() {
            Some(group) if used + size <= room => group.push(thing),
            _ => {
                groups.push(vec![thing]);
                used = 0;
            }
        }
        used += size;
    }
    groups
}
