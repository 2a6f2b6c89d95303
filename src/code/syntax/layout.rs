//! The parts from which a language states what formatters may change.

use std::borrow::Cow;

use tree_sitter::Node;

/// The children of one node.
pub struct Siblings<'a, 'tree> {
    pub nodes: &'a [Node<'tree>],
    /// The kind of the node that holds them.
    pub parent: &'tree str,
    /// The kind of that node's own parent.
    pub grandparent: &'tree str,
    pub text: &'a str,
}

impl<'tree> Siblings<'_, 'tree> {
    pub fn kind(&self, index: usize) -> &'tree str {
        self.nodes[index].kind()
    }

    /// The sibling after the one at `index`, comments aside.
    pub fn next(&self, index: usize) -> Option<&Node<'tree>> {
        self.nodes[index + 1..].iter().find(|node| !node.is_extra())
    }

    pub fn count(&self, kind: &str) -> usize {
        self.nodes.iter().filter(|node| node.kind() == kind).count()
    }

    /// The one sibling that is neither punctuation nor a comment.
    pub fn only_operand(&self) -> Option<Node<'tree>> {
        let mut operands = self.nodes.iter().copied().filter(is_operand);
        operands.next().filter(|_| operands.next().is_none())
    }

    /// The comma of `(a,)` makes a tuple, whereas the last of `(a, b,)` can go.
    pub fn lists_several(&self) -> bool {
        self.count(",") > 1 || self.nodes.iter().filter(|node| is_operand(node)).count() > 1
    }

    /// Whether a comma follows the last item of a list. The second of `[a,,]` follows none: it makes a hole.
    pub fn is_trailing_comma(&self, index: usize) -> bool {
        let previous = || self.nodes[..index].iter().rfind(|node| !node.is_extra());
        self.kind(index) == ","
            && self.next(index).is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">"))
            && previous().is_some_and(|previous| !matches!(previous.kind(), "," | "[" | "("))
    }
}

fn is_operand(node: &Node) -> bool {
    node.is_named() && !node.is_extra()
}

/// A string in double quotes, for languages in which both kinds of quote mean the same.
pub fn double_quoted(text: &str) -> Cow<'_, str> {
    requoted(text).map_or(text.into(), Cow::Owned)
}

fn requoted(text: &str) -> Option<String> {
    let (prefix, quoted) = text.split_at(text.find(['"', '\''])?);
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|q| quoted.len() >= 2 * q.len() && quoted.starts_with(q))?;
    let content = quoted.strip_prefix(quote)?.strip_suffix(quote)?;
    let prefix = prefix.to_ascii_lowercase().replace('u', "");
    let mut spelling = format!("{prefix}\"");
    let mut chars = content.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some(quote @ ('"' | '\''))) if !prefix.contains('r') => spelling.push(quote),
            (c, escaped) => spelling.extend([c].into_iter().chain(escaped)),
        }
    }
    Some(spelling + "\"")
}

/// A line of a comment without the space around it or after a `#`.
pub fn comment_line(line: &str) -> Cow<'_, str> {
    match line.trim().strip_prefix("# ") {
        Some(rest) if !rest.starts_with('!') => format!("#{rest}").into(),
        _ => line.trim().into(),
    }
}
