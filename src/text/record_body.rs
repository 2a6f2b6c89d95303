//! A record's body as blocks: sections, links to related records, and footnotes for sources.
//!
//! One block can be replaced while all that a person wrote around it stays.

use std::fmt;

use super::escape::{link_target, one_line};
use super::fences;
use super::record_file::normalise;
use crate::model::Fields;
use crate::model::record::BODY;

const RELATES: &str = "Relates to [";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body(Vec<Block>);

#[derive(Clone, Debug, PartialEq)]
struct Block {
    role: Role,
    /// Without a section's heading.
    text: String,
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

/// One section as it stands in a record's file.
pub fn section(heading: &str, text: &str) -> String {
    let body = Body(vec![Block::new(Role::Section(heading.to_owned()), text)]);
    normalise(Fields::from_iter([(BODY.to_owned(), body.to_string().into())])).str(BODY).to_owned()
}

impl Block {
    /// Drops the blank lines around `text`, and keeps the indent of its first line.
    fn new(role: Role, text: &str) -> Self {
        let text = text.trim_end();
        let blank = &text[..text.len() - text.trim_start().len()];
        Self { role, text: text[blank.rfind('\n').map_or(0, |end| end + 1)..].to_owned() }
    }

    fn is_section(&self, heading: &str) -> bool {
        matches!(&self.role, Role::Section(own) if own.eq_ignore_ascii_case(heading))
    }
}

impl Role {
    /// The block that this line starts, unless it is plain text.
    fn of(line: &str) -> Option<Self> {
        if let Some(heading) = line.strip_prefix("## ") {
            return Some(Self::Section(heading.trim().to_owned()));
        }
        if let Some((_, target)) = line.strip_prefix(RELATES).and_then(|rest| rest.split_once("](")) {
            return target
                .trim_end()
                .strip_suffix(".md).")
                .filter(|id| !id.contains(' '))
                .map(|_| Self::Related);
        }
        Some(Self::Footnote(line.strip_prefix("[^")?.split_once("]:")?.0.to_owned()))
    }
}

impl Body {
    pub fn parse(text: &str) -> Self {
        let mut blocks = vec![(Role::Prose, String::new())];
        for (_, line, is_code) in fences::lines(text) {
            match (Role::of(line).filter(|_| !is_code), blocks.last_mut()) {
                (Some(role @ Role::Section(_)), _) => blocks.push((role, String::new())),
                (Some(role), _) => blocks.push((role, line.to_owned())),
                (None, Some((Role::Prose | Role::Section(_), text))) => text.extend(["\n", line]),
                (None, _) => blocks.push((Role::Prose, line.to_owned())),
            }
        }
        let blocks = blocks.into_iter().map(|(role, text)| Block::new(role, &text));
        Self(blocks.filter(|block| block.role != Role::Prose || !block.text.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text before any heading.
    pub fn lead(&self) -> Option<&str> {
        self.0.first().filter(|block| block.role == Role::Prose).map(|block| block.text.as_str())
    }

    pub fn section(&self, heading: &str) -> Option<&str> {
        self.0.iter().find(|block| block.is_section(heading)).map(|block| block.text.as_str())
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|block| match &block.role {
            Role::Section(heading) => Some(heading.as_str()),
            _ => None,
        })
    }

    pub fn set_lead(&mut self, text: &str) {
        self.0.splice(..usize::from(self.lead().is_some()), [Block::new(Role::Prose, text)]);
    }

    /// Replaces a section, or adds it where `order` has it. Blank text removes it.
    pub fn set_section(&mut self, heading: &str, text: &str, order: &[&str]) {
        let block = Block::new(Role::Section(one_line(heading).into_owned()), text);
        let later: Vec<_> = order.iter().skip_while(|known| **known != heading).collect();
        let at = self.0.iter().position(|block| block.is_section(heading)).map_or_else(
            || {
                let next = self.0.iter().position(|block| later.iter().any(|later| block.is_section(later)));
                let at = next
                    .unwrap_or_else(|| self.before(|role| matches!(role, Role::Related | Role::Footnote(_))));
                at..at
            },
            |at| at..at + 1,
        );
        self.0.splice(at, (!block.text.is_empty()).then_some(block));
    }

    /// Replaces the links to related records. `to_root` leads from this record's folder to the base's.
    pub fn set_related(&mut self, ids: &[String], to_root: &str) {
        self.0.retain(|block| block.role != Role::Related);
        let at = self.before(|role| matches!(role, Role::Footnote(_)));
        let link = |id: &String| {
            let label = id.replace('[', "\\[").replace(']', "\\]");
            Block::new(Role::Related, &format!("{RELATES}{label}]({to_root}{}.md).", link_target(id)))
        };
        self.0.splice(at..at, ids.iter().map(link));
    }

    /// Replaces the footnotes of the sources that the record had.
    pub fn set_footnotes<'a>(&mut self, old_ids: &[&str], new: impl Iterator<Item = Footnote<'a>>) {
        self.0.retain(|block| !matches!(&block.role, Role::Footnote(id) if old_ids.contains(&id.as_str())));
        let at = self.before(|_| false);
        let line = |Footnote { id, text }| {
            Block::new(Role::Footnote(id.to_owned()), &format!("[^{id}]: {}", one_line(text)))
        };
        self.0.splice(at..at, new.map(line));
    }

    /// The place of the first block with such a role, or of the answers, which always come last.
    fn before(&self, is_wanted: impl Fn(&Role) -> bool) -> usize {
        let found = self.0.iter().position(|block| is_wanted(&block.role) || block.is_section("Answer"));
        found.unwrap_or(self.0.len())
    }
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut previous = None;
        for Block { role, text } in &self.0 {
            f.write_str(match (previous.replace(role), role) {
                (None, _) => "",
                (Some(Role::Footnote(_)), Role::Footnote(_)) => "\n",
                _ => "\n\n",
            })?;
            if let Role::Section(heading) = role {
                write!(f, "## {heading}{}", if text.is_empty() { "" } else { "\n\n" })?;
            }
            f.write_str(text)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = "## Claim\n\nOld.\n\n```\n## Implication\n[^a]: code\n```\n\n## Aside\n\nMine.\n\n\
                           Relates to [fact.a](fact.a.md).\n\n[^a]: A\n[^mine]: Kept\n\n## Answer\n\nYes.";

    #[test]
    fn a_body_is_written_as_it_was_read() {
        assert_eq!(Body::parse(WRITTEN).to_string(), WRITTEN);
    }

    #[test]
    fn replacing_blocks_leaves_the_others() {
        let (mut body, order) = (Body::parse(WRITTEN), ["Claim", "Evidence", "Implication"]);
        body.set_section("Implication", "So.", &order);
        body.set_section("Evidence", "    indented\n", &order);
        body.set_section("Claim", "", &order);
        body.set_related(&["t/two words".to_owned()], "../");
        body.set_footnotes(&["a"], [Footnote { id: "b", text: "Two\nlines" }].into_iter());
        assert_eq!(
            body.to_string(),
            "## Aside\n\nMine.\n\n## Evidence\n\n    indented\n\n## Implication\n\nSo.\n\n\
             Relates to [t/two words](../t/two%20words.md).\n\n[^mine]: Kept\n[^b]: Two lines\n\n## Answer\n\nYes."
        );
    }
}
