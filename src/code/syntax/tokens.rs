//! A file as a run of tokens that is the same for every layout of the same code.
//!
//! Spacing between tokens is dropped, and so is the punctuation that the language calls optional. Where
//! layout has meaning it becomes a token: the end of a statement, and Python's indentation. Strings,
//! and whatever did not parse, keep every byte.

use std::ops::Range;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::language::Rules;
use super::layout::{self, Siblings};
use super::node::{first_line, is_comment, text_of};
use crate::code::digest::{Digest, Sequence, ShortHash, short_hash};
use crate::model::cited::LineRange;

/// How many tokens on each side make up an edge.
const EDGE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Code,
    Literal,
    Comment,
    Indent,
    End,
    /// The start of a node that spacing decides on.
    Node,
}

#[derive(Clone, Copy, Debug)]
struct Token {
    line: u32,
    /// Nothing after it can extend the expression before it.
    closes: bool,
    /// It continues a comment or string from the line above.
    continues: bool,
}

#[derive(Debug)]
pub struct Tokens {
    tokens: Vec<Token>,
    hashes: Sequence,
}

enum Step<'tree> {
    Visit { node: Node<'tree>, parent: &'tree str },
    Skip(Node<'tree>),
    Indent(Node<'tree>),
    End,
}

impl Tokens {
    pub fn collect(rules: &dyn Rules, root: Node, text: &str) -> Self {
        let mut writer = Writer { rules, text, tokens: Vec::new(), hashes: Vec::new(), read: 0, ended: true };
        let mut cursor = root.walk();
        let mut children = Vec::new();
        let mut steps = vec![Step::Visit { node: root, parent: "" }];
        while let Some(step) = steps.pop() {
            match step {
                Step::Skip(node) => writer.advance(node),
                Step::Indent(node) => writer.indent(node),
                Step::End => writer.end(),
                Step::Visit { node, parent } => {
                    let kind = node.kind();
                    if node.child_count() == 0
                        || node.is_error()
                        || is_comment(kind)
                        || rules.literals().contains(&kind)
                    {
                        writer.leaf(node, kind, parent);
                        continue;
                    }
                    if rules.depends_on_spacing(node) {
                        writer.push(Class::Node, kind, first_line(node), false);
                    }
                    children.clear();
                    children.extend(node.children(&mut cursor));
                    push_children(
                        rules,
                        &Siblings { nodes: &children, parent: kind, grandparent: parent, text },
                        &mut steps,
                    );
                }
            }
        }
        Self { tokens: writer.tokens, hashes: Sequence::new(writer.hashes) }
    }

    pub fn digest(&self, lines: LineRange) -> Digest {
        self.hashes.digest(self.run(lines))
    }

    /// The hashes of the tokens just before and just after these lines.
    pub fn edges(&self, lines: LineRange) -> [ShortHash; 2] {
        self.edges_of(&self.run(lines))
    }

    /// Whether the line begins inside a comment or a string.
    pub fn is_quoted(&self, line: usize) -> bool {
        let first = self.tokens.get(self.run(LineRange::new(line, line)).start);
        first.is_some_and(|token| token.continues)
    }

    /// Wherever the same tokens stand with nothing added to either end of them.
    pub fn find(&self, digest: Digest, edges: &[ShortHash]) -> Vec<LineRange> {
        let breaks_at = |index: usize| match (self.tokens.get(index.wrapping_sub(1)), self.tokens.get(index))
        {
            (Some(before), Some(after)) => before.closes && before.line < after.line,
            _ => true,
        };
        let is_whole = |run: &Range<usize>| {
            let [before, after] = self.edges_of(run);
            (edges.first() == Some(&before) || breaks_at(run.start))
                && (edges.get(1) == Some(&after) || breaks_at(run.end))
        };
        let line = |index: usize| self.tokens[index].line as usize;
        self.hashes
            .find(digest)
            .filter(is_whole)
            .map(|run| LineRange::new(line(run.start), line(run.end - 1)))
            .collect()
    }

    fn run(&self, lines: LineRange) -> Range<usize> {
        let first_on = |line: usize| self.tokens.partition_point(|token| (token.line as usize) < line);
        first_on(lines.start)..first_on(lines.end + 1)
    }

    fn edges_of(&self, run: &Range<usize>) -> [ShortHash; 2] {
        [run.start.saturating_sub(EDGE)..run.start, run.end..run.end + EDGE]
            .map(|edge| short_hash(self.hashes.digest(edge).to_string().as_bytes()))
    }
}

fn push_children<'tree>(rules: &dyn Rules, siblings: &Siblings<'_, 'tree>, steps: &mut Vec<Step<'tree>>) {
    let lists_statements = rules.lists_statements(siblings);
    let has_optional_brackets = rules.has_optional_brackets(siblings);
    for (index, &node) in siblings.nodes.iter().enumerate().rev() {
        let is_statement = lists_statements && node.is_named() && !node.is_extra();
        if is_statement {
            steps.push(Step::End);
        }
        let is_optional = match node.kind() {
            "(" | ")" | "{" | "}" => has_optional_brackets,
            _ => {
                rules.is_optional(siblings, index)
                    || siblings.is_trailing_comma(index) && rules.allows_trailing_comma(siblings)
            }
        };
        steps.push(if is_optional {
            Step::Skip(node)
        } else {
            Step::Visit { node, parent: siblings.parent }
        });
        if rules.is_indentation_sensitive() && (is_statement || rules.is_indented_clause(node.kind())) {
            steps.push(Step::Indent(node));
        }
    }
}

struct Writer<'a> {
    rules: &'a dyn Rules,
    text: &'a str,
    tokens: Vec<Token>,
    hashes: Vec<u64>,
    /// How much of the text has been accounted for.
    read: usize,
    /// No code has come since the last end of a statement.
    ended: bool,
}

impl Writer<'_> {
    fn push(&mut self, class: Class, text: &str, line: usize, continues: bool) {
        let closes = match class {
            Class::Code => matches!(text, ";" | "," | "{" | "}" | "(" | "[" | ":"),
            Class::Literal | Class::Indent | Class::Node => false,
            Class::Comment | Class::End => true,
        };
        let line = (line as u32).max(self.tokens.last().map_or(1, |last| last.line));
        self.tokens.push(Token { line, closes, continues });
        self.hashes.push(xxh3_64_with_seed(text.as_bytes(), class as u64));
        self.ended = class == Class::End || class == Class::Comment && self.ended;
    }

    /// Moves past a node. Text before it that the grammar gave to no node still counts.
    fn advance(&mut self, node: Node) {
        let between = self.text.get(self.read..node.start_byte()).unwrap_or_default().trim();
        if !between.is_empty() && between != "\\" {
            self.push(Class::Code, between, first_line(node), false);
        }
        self.read = self.read.max(node.end_byte());
    }

    fn end(&mut self) {
        if !self.ended {
            self.push(Class::End, "", 0, false);
        }
    }

    fn indent(&mut self, node: Node) {
        let before = self.text.get(node.start_byte() - node.start_position().column..node.start_byte());
        let margin = before.filter(|before| before.bytes().all(|byte| byte.is_ascii_whitespace()));
        self.push(Class::Indent, margin.unwrap_or(";"), first_line(node), false);
    }

    fn leaf(&mut self, node: Node, kind: &str, parent: &str) {
        self.advance(node);
        let (text, line) = (text_of(node, self.text), first_line(node));
        if is_comment(kind) {
            for (offset, part) in text.trim_end().split('\n').enumerate() {
                self.push(Class::Comment, &layout::comment_line(part), line + offset, offset > 0);
            }
        } else if node.is_error() || self.rules.literals().contains(&kind) {
            let spelling = self.rules.spelling(kind, text);
            if let Some(key) = self.rules.unquoted(node, parent, &spelling) {
                return self.push(Class::Code, key, line, false);
            }
            for (offset, part) in spelling.split('\n').enumerate().filter(|_| !spelling.is_empty()) {
                self.push(Class::Literal, part, line + offset, offset > 0 && !node.is_error());
            }
        } else if !text.trim().is_empty() {
            self.push(Class::Code, &self.rules.spelling(kind, text), line, false);
        }
    }
}
