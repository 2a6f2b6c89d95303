//! A record's body as blocks: sections, links to related records, and footnotes for sources.
//!
//! One block can be replaced while all that a person wrote around it stays, byte for byte.

mod marks;
mod seal;
#[cfg(test)]
mod tests;

use std::fmt;

use marks::Mark;
use seal::Sealed;

use super::escape::{link_target, one_line};
use super::record_file::normalise;
use crate::model::Fields;
use crate::model::record::BODY;

pub const ANSWER: &str = "Answer";
const RELATES: &str = "Relates to [";

#[derive(Clone, Debug, Default)]
pub struct Body {
    blocks: Vec<Block>,
    /// A sentence for each text that had to be changed to stay inside its section.
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
struct Block {
    role: Role,
    /// A section's heading as it was typed, with the space that follows it.
    heading: String,
    text: String,
    /// For a block that was read: its position then, and the space before it.
    origin: Option<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Role {
    Prose,
    Section(String),
    Related,
    Footnote(String),
}

/// A source as the body cites it.
pub struct Footnote<'a> {
    pub id: &'a str,
    pub text: &'a str,
}

/// Whether a code fence or an HTML block would take in whatever follows `text`.
pub fn is_left_open(text: &str) -> bool {
    marks::unclosed(text).is_some()
}

/// Whether `shown` is what a body holds for the text `given`.
pub fn shows(shown: &str, given: &str) -> bool {
    shown == given.trim() || shown == seal::seal(given.trim()).text
}

/// Keeps the indent of the first line.
fn without_blank_lines(text: &str) -> &str {
    let text = text.trim_end();
    let blank = &text[..text.len() - text.trim_start().len()];
    &text[blank.rfind('\n').map_or(0, |end| end + 1)..]
}

impl Block {
    fn new(role: Role, text: String) -> Self {
        Self { role, heading: String::new(), text, origin: None }
    }

    fn is_section(&self, heading: &str) -> bool {
        matches!(&self.role, Role::Section(own) if own.eq_ignore_ascii_case(heading))
    }
}

/// The marks that start a block. A title is the start of the lead, and a footnote is a source's only
/// if it is the last with its id before the answers; any other belongs to the section that holds it.
fn block_marks(text: &str, source_ids: &[&str]) -> Vec<Mark> {
    let mut marks = marks::find(text);
    let is_title = |mark: &&Mark| text[mark.span.clone()].starts_with("# ");
    if marks.iter().filter(is_title).map(|mark| mark.span.start).eq([0]) {
        marks.remove(0);
    }
    let answers = marks.iter().position(|mark| matches!(&mark.role, Role::Section(name) if name == ANSWER));
    let own = &marks[..answers.unwrap_or(marks.len())];
    let last = |id: &&str| own.iter().rfind(|mark| matches!(&mark.role, Role::Footnote(own) if own == id));
    let sources: Vec<usize> = source_ids.iter().filter_map(last).map(|mark| mark.span.start).collect();
    marks.retain(|mark| !matches!(mark.role, Role::Footnote(_)) || sources.contains(&mark.span.start));
    marks
}

impl Body {
    /// A fence or an HTML block that is never closed is closed where its section ends.
    pub fn parse(text: &str, source_ids: &[&str]) -> Self {
        let mut starts = vec![(Role::Prose, 0..0)];
        for Mark { role, span } in block_marks(text, source_ids) {
            let rest = (!matches!(role, Role::Section(_))).then_some((Role::Prose, span.end..span.end));
            starts.push((role, span));
            starts.extend(rest);
        }
        let (mut blocks, mut read) = (Vec::new(), 0);
        for (index, (role, mark)) in starts.iter().enumerate() {
            let end = starts.get(index + 1).map_or(text.len(), |(_, next)| next.start);
            let is_section = matches!(role, Role::Section(_));
            let after = text[if is_section { mark.end } else { mark.start }..end].trim_end();
            let inner = without_blank_lines(after);
            let end = if is_section { mark.end } else { mark.start } + after.len();
            let start = if is_section { mark.start } else { end - inner.len() };
            if start < end {
                let mut block = Block::new(role.clone(), inner.to_owned());
                seal::close(&mut block.text);
                block.heading = text[start..end - inner.len()].to_owned();
                block.origin = Some((blocks.len(), text[read..start].to_owned()));
                blocks.push(block);
                read = end;
            }
        }
        Self { blocks, notes: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The body as it stands in a record's file.
    pub fn to_normal_string(&self) -> String {
        normalise(Fields::from_iter([(BODY.to_owned(), self.to_string().into())])).body().to_owned()
    }

    /// The text before any heading.
    pub fn lead(&self) -> Option<&str> {
        self.blocks.first().filter(|block| block.role == Role::Prose).map(|block| block.text.as_str())
    }

    pub fn section(&self, heading: &str) -> Option<&str> {
        self.blocks.iter().find(|block| block.is_section(heading)).map(|block| block.text.as_str())
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter_map(|block| match &block.role {
            Role::Section(heading) => Some(heading.as_str()),
            _ => None,
        })
    }

    /// A section of `order` that the body lacks, and whose heading stands in a code block or a comment
    /// of the section `heading`. It may be an example, or lie between two fences that were left open.
    pub fn swallowed_by<'a>(&self, heading: &str, order: &[&'a str]) -> Option<&'a str> {
        let text = self.section(heading)?;
        let is_swallowed =
            |other: &&str| self.section(other).is_none() && text.contains(&format!("\n\n## {other}\n\n"));
        order.iter().copied().chain([ANSWER]).find(is_swallowed)
    }

    pub fn set_lead(&mut self, text: &str) {
        let block = Block::new(Role::Prose, self.sealed("the body", text));
        self.blocks.splice(..usize::from(self.lead().is_some()), [block]);
    }

    /// Replaces a section, or adds it where `order` has it. Blank text removes it.
    pub fn set_section(&mut self, heading: &str, text: &str, order: &[&str]) {
        let mut block = self.new_section(heading, text);
        let Some(at) = self.blocks.iter().position(|block| block.is_section(heading)) else {
            let later: Vec<_> = order.iter().skip_while(|known| **known != heading).collect();
            let next = self.blocks.iter().position(|block| later.iter().any(|later| block.is_section(later)));
            let at =
                next.unwrap_or_else(|| self.before(|role| matches!(role, Role::Related | Role::Footnote(_))));
            self.blocks.splice(at..at, (!block.text.is_empty()).then_some(block));
            return;
        };
        if !block.text.is_empty() && self.blocks[at].text == block.text {
            return;
        }
        let old = self.blocks.remove(at);
        block.heading = format!("{}\n\n", old.heading.trim_end());
        let kept = definitions_in_use(&old.text, &format!("{self}\n{}", block.text));
        let blocks = [block, Block::new(Role::Prose, kept)];
        self.blocks.splice(at..at, blocks.into_iter().filter(|block| !block.text.is_empty()));
    }

    /// Adds a section at the end, beside any others of its name.
    pub fn push_section(&mut self, heading: &str, text: &str) {
        let block = self.new_section(heading, text);
        self.blocks.push(block);
    }

    /// Replaces the links to related records. `to_root` leads from this record's folder to the base's.
    pub fn set_related(&mut self, ids: &[String], to_root: &str) {
        self.blocks.retain(|block| block.role != Role::Related);
        let at = self.before(|role| matches!(role, Role::Footnote(_)));
        let link = |id: &String| {
            let label = id.replace('[', "\\[").replace(']', "\\]");
            Block::new(Role::Related, format!("{RELATES}{label}]({to_root}{}.md).", link_target(id)))
        };
        self.blocks.splice(at..at, ids.iter().map(link));
    }

    /// Replaces the footnotes of the sources that the record had.
    pub fn set_footnotes<'a>(&mut self, new: impl Iterator<Item = Footnote<'a>>) {
        self.blocks.retain(|block| !matches!(block.role, Role::Footnote(_)));
        let at = self.before(|_| false);
        let line = |Footnote { id, text }| {
            Block::new(Role::Footnote(id.to_owned()), format!("[^{id}]: {}", one_line(text)))
        };
        self.blocks.splice(at..at, new.map(line));
    }

    fn new_section(&mut self, heading: &str, text: &str) -> Block {
        let name = one_line(heading);
        let text = self.sealed(&format!("the section {name}"), text);
        Block { heading: format!("## {name}\n\n"), ..Block::new(Role::Section(name.to_string()), text) }
    }

    fn sealed(&mut self, place: &str, text: &str) -> String {
        let Sealed { text, changes } = seal::seal(text);
        if !changes.is_empty() {
            self.notes.push(format!(
                "To keep the text of {place} apart from the rest, {}.",
                changes.join(", and ")
            ));
        }
        text
    }

    /// The place of the first block with such a role after the sections, or of the answers, which come last.
    fn before(&self, is_wanted: impl Fn(&Role) -> bool) -> usize {
        let end = self.blocks.iter().position(|block| block.is_section(ANSWER)).unwrap_or(self.blocks.len());
        let last = self.blocks[..end].iter().rposition(|block| matches!(block.role, Role::Section(_)));
        (last.unwrap_or(0)..end).find(|at| is_wanted(&self.blocks[*at].role)).unwrap_or(end)
    }
}

/// The footnotes and link definitions of `old` that `rest` refers to and does not define.
fn definitions_in_use(old: &str, rest: &str) -> String {
    let (rest, mut kept, mut is_kept) = (rest.to_lowercase(), String::new(), false);
    let mut follows_blank = false;
    for (_, line, is_fenced) in super::fences::lines(old) {
        let label = line.trim_start().strip_prefix('[').and_then(|line| line.split_once("]:"));
        if let Some((label, _)) = label.filter(|_| !is_fenced) {
            let used = format!("[{}]", label.to_lowercase());
            let is_reference = |(at, _): (usize, &str)| !rest[at + used.len()..].starts_with('(');
            is_kept = rest.match_indices(&used).any(is_reference) && !rest.contains(&format!("{used}:"));
        } else if !line.is_empty() && !line.starts_with([' ', '\t']) {
            is_kept &= !follows_blank && !is_fenced;
        }
        follows_blank = line.trim().is_empty();
        if is_kept {
            kept.extend([line, "\n"]);
        }
    }
    seal::seal(&kept).text
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut previous: Option<&Block> = None;
        for block in &self.blocks {
            let space = previous.replace(block).map_or("", |previous| {
                match (&previous.origin, &block.origin, &previous.role, &block.role) {
                    (Some((earlier, _)), Some((position, space)), ..) if earlier + 1 == *position => space,
                    (.., Role::Footnote(_), Role::Footnote(_)) => "\n",
                    _ => "\n\n",
                }
            });
            write!(f, "{space}{}{}", block.heading, block.text)?;
        }
        Ok(())
    }
}
