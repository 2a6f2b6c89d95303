//! Questions about a syntax node that are the same in every grammar.

use tree_sitter::Node;

pub fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

pub fn is_comment(kind: &str) -> bool {
    kind.ends_with("comment")
}

pub fn first_line(node: Node) -> usize {
    node.start_position().row + 1
}

/// The last line with any of the node on it: a node that takes its line end stops there.
pub fn last_line(node: Node) -> usize {
    let end = node.end_position();
    (end.row + usize::from(end.column > 0)).max(first_line(node))
}
