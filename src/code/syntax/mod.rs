//! Parses a file once, and keeps its definitions and tokens instead of its tree.

pub mod definition;
mod highlight;
pub mod keys;
pub mod language;
pub mod layout;
pub mod node;
mod outline;
mod recovery;
pub mod role;
mod tokens;

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use definition::Definition;
use language::Language;
use outline::Outline;
use tokens::Tokens;

/// A file that takes longer is treated as plain text.
const PARSE_DEADLINE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Syntax {
    /// From the top, and outermost first.
    pub definitions: Vec<Definition>,
    pub tokens: Tokens,
    /// Some part did not parse, so a definition may be missing or have the wrong extent.
    pub has_errors: bool,
}

impl Syntax {
    pub fn parse(language: Language, text: &str) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&(language.grammar)()).ok()?;
        let deadline = Instant::now() + PARSE_DEADLINE;
        let tree = parse_until(&mut parser, text, deadline)?;
        let root = tree.root_node();

        let mut parse = |other: &str| {
            let tree = if other == text { tree.clone() } else { parse_until(&mut parser, other, deadline)? };
            let mut outline = Outline::default();
            outline.add(language.rules, tree.root_node(), Rc::default(), other);
            while let Some((range, scope)) = outline.embedded.pop() {
                parser.set_included_ranges(&[range]).ok()?;
                outline.add(
                    language.rules,
                    parse_until(&mut parser, other, deadline)?.root_node(),
                    scope,
                    other,
                );
            }
            Some(outline.definitions)
        };
        let mut definitions = language.rules.definitions(text, &mut parse)?;
        if let Some(keywords) = language.rules.keywords().filter(|_| root.has_error()) {
            recovery::recover(&mut definitions, keywords, text, &mut parse);
        }
        definitions.sort_by_key(|found| (found.lines.start, Reverse(found.lines.end), found.qualified.len()));
        Some(Self {
            definitions,
            tokens: Tokens::collect(language.rules, root, text),
            has_errors: root.has_error(),
        })
    }
}

fn parse_until(parser: &mut Parser, text: &str, deadline: Instant) -> Option<Tree> {
    let mut in_time = |_: &ParseState| match Instant::now() < deadline {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(options),
    )
}
