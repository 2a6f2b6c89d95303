//! The drawing of one record's neighbours: its chain of replacements from top to bottom, with the records
//! that link to it on the left and those that it links to on the right.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::badges::Badge;
use super::html::shorten;
use super::route::Shelf;
use super::snapshot::Snapshot;

const NODE_WIDTH: i32 = 226;
const NODE_HEIGHT: i32 = 60;
const LABEL_COLUMNS: usize = 33;
const COLUMN_STEP: i32 = NODE_WIDTH + 56;
const ROW_STEP: i32 = NODE_HEIGHT + 22;
/// Room beside the chain for an arrow that skips a row.
const MARGIN: i32 = 26;
const MAX_ROWS: usize = 7;

/// The nearest records of `id`'s chain, oldest first, and how many further ones were seen.
fn chain<'s>(snapshot: &'s Snapshot, id: &'s str) -> (Vec<&'s str>, usize) {
    let edges = &snapshot.relations().replacements;
    let (mut found, mut beyond) = (vec![(0, id)], Vec::new());
    let mut waiting = VecDeque::from([(0, id)]);
    while let Some((age, id)) = waiting.pop_front() {
        for next in
            edges.from(id).map(|newer| (age + 1, newer)).chain(edges.to(id).map(|older| (age - 1, older)))
        {
            if found.iter().any(|(_, known)| *known == next.1) {
                continue;
            }
            if found.len() == MAX_ROWS {
                beyond.push(next.1);
            } else {
                found.push(next);
                waiting.push_back(next);
            }
        }
    }
    found.sort_unstable();
    beyond.sort_unstable();
    beyond.dedup();
    (found.into_iter().map(|(_, id)| id).collect(), beyond.len())
}

fn two_lines(title: &str) -> Vec<String> {
    let title = shorten(title, 3 * LABEL_COLUMNS);
    let first = textwrap::wrap(&title, LABEL_COLUMNS).first().map(ToString::to_string).unwrap_or_default();
    let rest = shorten(title.strip_prefix(&first).unwrap_or_default().trim(), LABEL_COLUMNS);
    vec![first, rest]
}

/// `None` for a record that stands alone.
pub fn draw(snapshot: &Snapshot, id: &str) -> Option<Value> {
    let relations = snapshot.relations();
    let (chain, mut omitted) = chain(snapshot, id);
    let [left, right] =
        [relations.links.to(id).collect(), relations.links.from(id).collect()].map(|mut all: Vec<&str>| {
            all.retain(|other| !chain.contains(other));
            omitted += all.len().saturating_sub(MAX_ROWS);
            all.truncate(MAX_ROWS);
            all
        });
    if chain.len() + left.len() + right.len() == 1 {
        return None;
    }
    let rows = chain.len().max(left.len()).max(right.len()) as i32;
    let top =
        |column: &[&str], row: usize| 1 + (rows - column.len() as i32) * ROW_STEP / 2 + row as i32 * ROW_STEP;
    let middle = |column: &[&str], row: usize| top(column, row) + NODE_HEIGHT / 2;
    let x = if left.is_empty() { 1 } else { 1 + COLUMN_STEP };
    let here = middle(&chain, chain.iter().position(|other| *other == id)?);

    let mut edges = Vec::new();
    let mut link = |start: i32, from: i32, to: i32| {
        let (half, end) = (start + (COLUMN_STEP - NODE_WIDTH) / 2, start + COLUMN_STEP - NODE_WIDTH - 1);
        edges.push(json!({"kind": "link", "path": format!("M{start} {from}C{half} {from} {} {to} {} {to}H{end}", half - 8, end - 8)}));
    };
    (0..left.len()).for_each(|row| link(1 + NODE_WIDTH, middle(&left, row), here));
    (0..right.len()).for_each(|row| link(x + NODE_WIDTH, here, middle(&right, row)));
    for (from, older) in chain.iter().enumerate() {
        for to in
            relations.replacements.from(older).filter_map(|newer| chain.iter().position(|id| *id == newer))
        {
            let (start, end, side) = (middle(&chain, from) + 12, middle(&chain, to) - 12, x + NODE_WIDTH);
            let path = if to == from + 1 {
                format!("M{} {}V{}", x + NODE_WIDTH / 2, top(&chain, from) + NODE_HEIGHT, top(&chain, to) - 1)
            } else {
                format!("M{side} {start}C{0} {start} {0} {end} {1} {end}", side + MARGIN, side + 1)
            };
            edges.push(json!({"kind": "replacement", "path": path}));
        }
    }

    let mut nodes = Vec::new();
    for (column, x) in [(&left, 1), (&chain, x), (&right, x + COLUMN_STEP)] {
        for (row, record) in column.iter().filter_map(|id| snapshot.records.get(*id)).enumerate() {
            let (title, standing) = (record.title().unwrap_or(&record.id), record.standing());
            nodes.push(json!({
                "x": x, "y": top(column, row), "href": Shelf::Records.href(&record.id), "is_here": record.id == id,
                "title": title, "label": two_lines(title), "tone": Badge::from(standing).tone,
                "standing": format!("{standing} · {}", shorten(record.type_name(), 20)),
            }));
        }
    }
    Some(json!({
        "width": x + NODE_WIDTH + if right.is_empty() { MARGIN } else { COLUMN_STEP + 1 },
        "height": (rows - 1) * ROW_STEP + NODE_HEIGHT + 2,
        "node_width": NODE_WIDTH, "node_height": NODE_HEIGHT, "nodes": nodes, "edges": edges, "omitted": omitted,
    }))
}
