//! Gathers a file's definitions from its tree.
//!
//! The tree is walked by hand: compiling a tree-sitter query takes longer than parsing most files.

use std::rc::Rc;

use tree_sitter::{Node, Range};

use super::definition::{Definition, Extent};
use super::language::Rules;
use super::node::{first_line, is_comment, last_line};
use super::role::{Context, Kind, Role};
use crate::code::text::indentation;
use crate::model::cited::LineRange;

/// Deeper definitions are not listed, which bounds the work on generated or hostile files.
const MAX_NESTING: usize = 32;

#[derive(Default)]
pub struct Outline {
    pub definitions: Vec<Definition>,
    /// Code that is still to be parsed on its own, with the names of what holds it.
    pub embedded: Vec<(Range, Rc<[String]>)>,
}

/// A node whose children are still to be looked at.
struct Pending<'tree> {
    node: Node<'tree>,
    scope: Rc<[String]>,
    in_function: bool,
    /// The lines that a definition takes from a wrapper such as `export` or a decorator.
    wrapper: Option<(LineRange, usize)>,
}

impl Outline {
    pub fn add(&mut self, rules: &dyn Rules, root: Node, scope: Rc<[String]>, text: &str) {
        let segments = &|name: &str| rules.segments(name);
        // Only a file with errors can mislead the parser.
        let suspect_lines: Vec<&str> = if root.has_error() { text.lines().collect() } else { Vec::new() };
        let mut cursor = root.walk();
        let mut pending = vec![Pending { node: root, scope, in_function: false, wrapper: None }];
        while let Some(outer) = pending.pop() {
            let children: Vec<Node> = outer.node.named_children(&mut cursor).collect();
            for (index, &node) in children.iter().enumerate() {
                if outer.in_function && node.child_count() == 0 {
                    continue;
                }
                let span = || outer.wrapper.unwrap_or_else(|| span(rules, node, &children[..index]));
                let mut inner = Pending { node, scope: outer.scope.clone(), wrapper: None, ..outer };
                match rules.role(Context {
                    node,
                    parent: outer.node,
                    in_function: outer.in_function,
                    text,
                    segments,
                }) {
                    Role::Nothing => {}
                    Role::Opaque => continue,
                    Role::Embeds(range) => {
                        self.embedded.push((range, inner.scope));
                        continue;
                    }
                    Role::Body => inner.in_function = true,
                    Role::Wrapper => inner.wrapper = Some(span()),
                    Role::Scope(names) => inner.scope = [&outer.scope[..], &names].concat().into(),
                    Role::Defines { names, kind } => {
                        let (mut lines, comments_start) = span();
                        lines.end = rules.last_part(node, text).map_or(lines.end, last_line);
                        let is_guess = (kind == Kind::Function || node.has_error())
                            && ends_oddly(rules, node, lines, &suspect_lines);
                        for name in &names {
                            let qualified = [&outer.scope[..], &name[..]].concat().join("::");
                            self.definitions.push(Definition {
                                qualified,
                                lines,
                                comments_start,
                                is_secondary: kind == Kind::Secondary,
                                extent: if is_guess { Extent::Guessed } else { Extent::Parsed },
                            });
                        }
                        inner.scope =
                            outer.scope.iter().chain(names.last().into_iter().flatten()).cloned().collect();
                        inner.in_function = kind == Kind::Function;
                    }
                }
                if node.named_child_count() > 0 && inner.scope.len() < MAX_NESTING {
                    pending.push(inner);
                }
            }
        }
    }
}

/// A node's lines with the attributes before it, and the first line of the comments before those.
fn span(rules: &dyn Rules, node: Node, earlier: &[Node]) -> (LineRange, usize) {
    let mut start = first_line(node);
    let mut comments_start = start;
    for &sibling in earlier.iter().rev() {
        match sibling.kind() {
            kind if rules.is_attribute(kind) => start = first_line(sibling),
            kind if is_comment(kind) && last_line(sibling) + 1 >= comments_start => {}
            _ => break,
        }
        comments_start = first_line(sibling);
    }
    (LineRange::new(start, last_line(without_trailing_comments(node))), comments_start)
}

/// Some grammars give the comments after a block to that block.
fn without_trailing_comments(mut node: Node) -> Node {
    let mut cursor = node.walk();
    while let Some(last) = node.children(&mut cursor).filter(|child| !is_comment(child.kind())).last() {
        if node.kind().contains("string") || node.kind().starts_with("preproc") {
            break;
        }
        node = last;
    }
    node
}

/// Whether indentation says that the definition does not end where the parser does.
fn ends_oddly(rules: &dyn Rules, node: Node, span: LineRange, lines: &[&str]) -> bool {
    let (Some(first), Some(last)) = (lines.get(span.start - 1), lines.get(span.end - 1)) else {
        return false;
    };
    let is_code = |line: &&&str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '/', '*']);
    lines[span.end..].iter().find(is_code).is_some_and(|next| indentation(next) > indentation(first))
        || node.has_error() && !rules.is_indentation_sensitive() && indentation(last) != indentation(first)
}
