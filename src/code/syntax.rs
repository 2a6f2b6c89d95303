//! Parses a file once, and keeps its definitions and tokens instead of its tree.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::language::Language;
use super::symbols::{self, Definition};
use super::tokens::Tokens;

/// A file that takes longer is treated as plain text.
const PARSE_DEADLINE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Syntax {
    pub definitions: Vec<Definition>,
    pub tokens: Tokens,
    /// Some part did not parse, so a definition may be missing or have the wrong extent.
    pub has_errors: bool,
}

impl Syntax {
    pub fn parse(language: Language, text: &str) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        let deadline = Instant::now() + PARSE_DEADLINE;
        let mut in_time = |_: &ParseState| match Instant::now() < deadline {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let tree = parser.parse_with_options(
            &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut in_time)),
        )?;
        let root = tree.root_node();
        Some(Self {
            definitions: symbols::collect(language, root, text),
            tokens: Tokens::collect(language, root, text),
            has_errors: root.has_error(),
        })
    }
}

pub fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

pub fn is_comment(kind: &str) -> bool {
    matches!(kind, "comment" | "line_comment" | "block_comment" | "html_comment")
}

pub fn first_line(node: Node) -> usize {
    node.start_position().row + 1
}

/// The last line with any of the node on it: a node that takes its line end stops there.
pub fn last_line(node: Node) -> usize {
    let end = node.end_position();
    (end.row + usize::from(end.column > 0)).max(first_line(node))
}
