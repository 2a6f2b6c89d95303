//! Gathers a file's definitions from its tree.
//!
//! The tree is walked by hand: compiling a tree-sitter query takes longer than parsing most files.

use std::rc::Rc;

use tree_sitter::{Node, Range};

use super::definition::Definition;
use super::language::Rules;
use super::node::{first_line, is_comment, last_line};
use super::role::{Context, Kind, Role};
use crate::model::cited::LineRange;

/// Deeper definitions are not listed, which bounds the work on generated or hostile files.
const MAX_NESTING: usize = 32;

#[derive(Default)]
pub struct Outline {
    definitions: Vec<Definition>,
    /// Code that is still to be parsed on its own, with the names of what holds it.
    pub embedded: Vec<(Range, Rc<[String]>)>,
}

/// A node whose children are still to be looked at.
struct Pending<'tree> {
    node: Node<'tree>,
    scope: Rc<[String]>,
    in_function: bool,
    /// The extent that a definition takes from a wrapper such as `export` or a decorator.
    wrapper: Option<(LineRange, usize)>,
}

impl Outline {
    pub fn add(&mut self, rules: &dyn Rules, root: Node, scope: Rc<[String]>, text: &str) {
        let mut cursor = root.walk();
        let mut pending = vec![Pending { node: root, scope, in_function: false, wrapper: None }];
        while let Some(outer) = pending.pop() {
            let children: Vec<Node> = outer.node.named_children(&mut cursor).collect();
            for (index, &node) in children.iter().enumerate() {
                if outer.in_function && node.child_count() == 0 {
                    continue;
                }
                let extent = || outer.wrapper.unwrap_or_else(|| extent(rules, node, &children[..index]));
                let mut inner = Pending { node, scope: outer.scope.clone(), wrapper: None, ..outer };
                match rules.role(Context { node, parent: outer.node, in_function: outer.in_function, text }) {
                    Role::Nothing => {}
                    Role::Opaque => continue,
                    Role::Embeds(range) => {
                        self.embedded.push((range, inner.scope));
                        continue;
                    }
                    Role::Body => inner.in_function = true,
                    Role::Wrapper => inner.wrapper = Some(extent()),
                    Role::Scope(names) => inner.scope = [&outer.scope[..], &names].concat().into(),
                    Role::Defines { names, kind } => {
                        let (lines, comments_start) = extent();
                        for name in &names {
                            let qualified = [&outer.scope[..], &name[..]].concat().join("::");
                            self.definitions.push(Definition {
                                qualified,
                                lines,
                                comments_start,
                                is_secondary: kind == Kind::Secondary,
                                has_errors: node.has_error(),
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

    /// From the top, and outermost first.
    pub fn into_definitions(mut self) -> Vec<Definition> {
        self.definitions
            .sort_by_key(|found| (found.lines.start, usize::MAX - found.lines.end, found.qualified.len()));
        self.definitions
    }
}

/// A node's lines with the attributes before it, and the first line of the comments before those.
fn extent(rules: &dyn Rules, node: Node, earlier: &[Node]) -> (LineRange, usize) {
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
