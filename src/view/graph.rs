//! The drawing of one record's neighbours: its chain of replacements from top to bottom, with the records
//! that link to it on the left and those that it links to on the right. A narrow screen gets all in one column.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Serialize;

use super::badges::Tone;
use super::content::Content;
use super::html::shorten;
use super::route::Collection;
use super::rows::{Row, type_name};
use crate::knowledge::links::Links;
use crate::model::{Key, Kind, Result};

const NODE_WIDTH: i32 = 226;
const NODE_HEIGHT: i32 = 60;
const LABEL_COLUMNS: usize = 33;
const COLUMN_STEP: i32 = NODE_WIDTH + 56;
const ROW_STEP: i32 = NODE_HEIGHT + 22;
/// Room beside the chain for an arrow that skips a row.
const MARGIN: i32 = 26;
const MAX_ROWS: usize = 7;

/// A record's neighbours that this checkout has.
fn neighbours(content: &Content, id: &str) -> Result<Links> {
    let mut links = content.knowledge.links(id)?;
    for ids in [&mut links.replaces, &mut links.replaced_by, &mut links.links_to, &mut links.linked_from] {
        ids.retain(|other| other != id && content.item(&Key::record(other)).is_some());
    }
    Ok(links)
}

/// The nearest records of `id`'s chain, oldest first, each with its neighbours; and how many more were seen.
fn chain(content: &Content, id: &str) -> Result<(Vec<(String, Links)>, usize)> {
    let (mut found, mut seen) = (Vec::new(), HashSet::from([id.to_owned()]));
    let mut waiting = VecDeque::from([(0, id.to_owned())]);
    while found.len() < MAX_ROWS
        && let Some((age, id)) = waiting.pop_front()
    {
        let links = neighbours(content, &id)?;
        for (step, others) in [(1, &links.replaced_by), (-1, &links.replaces)] {
            waiting.extend(
                others.iter().filter(|it| seen.insert((*it).clone())).map(|it| (age + step, it.clone())),
            );
        }
        found.push(((age, id), links));
    }
    found.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok((found.into_iter().map(|((_, id), links)| (id, links)).collect(), waiting.len()))
}

fn two_lines(title: &str) -> Vec<String> {
    let title = shorten(title, 3 * LABEL_COLUMNS);
    let first = textwrap::wrap(&title, LABEL_COLUMNS).first().map(ToString::to_string).unwrap_or_default();
    let rest = shorten(title.strip_prefix(&first).unwrap_or_default().trim(), LABEL_COLUMNS);
    vec![first, rest]
}

/// The same records drawn for two widths of screen.
#[derive(Serialize)]
pub struct Graph {
    wide: Drawing,
    narrow: Drawing,
    /// How many neighbours are left out.
    pub omitted: usize,
}

#[derive(Serialize)]
struct Drawing {
    width: i32,
    height: i32,
    node_width: i32,
    node_height: i32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
struct Node {
    x: i32,
    y: i32,
    href: String,
    is_here: bool,
    title: String,
    label: Vec<String>,
    tone: Tone,
    standing: String,
}

#[derive(Serialize)]
struct Edge {
    kind: &'static str,
    path: String,
}

/// The top left corner of a node.
type Corner = (i32, i32);

/// `None` for a record that stands alone.
pub fn draw(content: &Content, id: &str) -> Result<Option<Graph>> {
    let ((members, mut omitted), links) = (chain(content, id)?, neighbours(content, id)?);
    let chain: Vec<&str> = members.iter().map(|(id, _)| id.as_str()).collect();
    let mut drawn = chain.clone();
    let [left, right] = [&links.linked_from, &links.links_to].map(|ids| {
        let mut column: Vec<&str> =
            ids.iter().map(String::as_str).filter(|other| !drawn.contains(other)).collect();
        omitted += column.len().saturating_sub(MAX_ROWS);
        column.truncate(MAX_ROWS);
        drawn.extend(&column);
        column
    });
    let mut arrows: Vec<(&'static str, &str, &str)> = Vec::new();
    arrows.extend(links.linked_from.iter().map(|other| ("link", other.as_str(), id)));
    arrows.extend(links.links_to.iter().map(|other| ("link", id, other.as_str())));
    arrows.retain(|(_, from, to)| !(chain.contains(from) && chain.contains(to)));
    for (older, links) in &members {
        arrows.extend(links.replaced_by.iter().map(|newer| ("replacement", older.as_str(), newer.as_str())));
    }
    let row = |id: &&str| Ok(((*id).to_owned(), content.row_of(&Key::record(*id))?));
    let rows = drawn.iter().map(row).collect::<Result<HashMap<String, Row>>>()?;
    let lay_out = |columns: &[Vec<&str>]| {
        let corners = corners(columns);
        let corner = |id: &str| corners.iter().find(|(other, _)| *other == id).map(|(_, corner)| *corner);
        let edge = |&(kind, from, to)| Some(Edge { kind, path: path(corner(from)?, corner(to)?) });
        let node = |&(other, (x, y)): &(&str, Corner)| {
            let item = content.item(&Key::record(other))?;
            let (title, badges) = (item.title(), rows.get(other)?.badges.as_slice());
            let words = badges.iter().map(|badge| badge.label.as_str());
            Some(Node {
                x,
                y,
                href: Collection::Items(Kind::Record).href(other),
                is_here: other == id,
                title: title.to_owned(),
                label: two_lines(title),
                tone: badges.first().map_or(Tone::Plain, |badge| badge.tone),
                standing: shorten(
                    &words.chain([type_name(item)]).collect::<Vec<_>>().join(" · "),
                    LABEL_COLUMNS,
                ),
            })
        };
        Drawing {
            width: corners.iter().map(|(_, (x, _))| x + NODE_WIDTH + MARGIN).max().unwrap_or(0),
            height: corners.iter().map(|(_, (_, y))| y + NODE_HEIGHT + 1).max().unwrap_or(0),
            node_width: NODE_WIDTH,
            node_height: NODE_HEIGHT,
            nodes: corners.iter().filter_map(node).collect(),
            edges: arrows.iter().filter_map(edge).collect(),
        }
    };
    let columns = [left, chain.clone(), right];
    let graph = || Graph { wide: lay_out(&columns), narrow: lay_out(&[columns.concat()]), omitted };
    Ok((drawn.len() > 1).then(graph))
}

/// Sets the columns that have any node side by side, each centred on the tallest.
fn corners<'a>(columns: &[Vec<&'a str>]) -> Vec<(&'a str, Corner)> {
    let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
    let mut corners = Vec::new();
    for (column, ids) in (0..).zip(columns.iter().filter(|ids| !ids.is_empty())) {
        let top = 1 + (rows - ids.len()) as i32 * ROW_STEP / 2;
        corners
            .extend((0..).zip(ids).map(|(row, id)| (*id, (1 + column * COLUMN_STEP, top + row * ROW_STEP))));
    }
    corners
}

/// An arrow across to another column, straight down to the next row, or else round the side.
fn path((x, y): Corner, (to_x, to_y): Corner) -> String {
    let (from, to, side) = (y + NODE_HEIGHT / 2, to_y + NODE_HEIGHT / 2, x + NODE_WIDTH);
    if x != to_x {
        let (start, end) = if x < to_x { (side, to_x - 1) } else { (x, to_x + NODE_WIDTH + 1) };
        let (half, straight) = ((start + end) / 2, 8 * (end - start).signum());
        format!("M{start} {from}C{half} {from} {} {to} {} {to}H{end}", half - straight, end - straight)
    } else if to_y == y + ROW_STEP {
        format!("M{} {}V{}", x + NODE_WIDTH / 2, y + NODE_HEIGHT, to_y - 1)
    } else {
        format!("M{side} {0}C{1} {0} {1} {2} {3} {2}", from + 12, side + MARGIN, to - 12, side + 1)
    }
}
