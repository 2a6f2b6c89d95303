//! Syntax highlighting: what a grammar makes of each token.

use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::language::Language;

impl Language {
    /// The tokens that have a colour, in order, each with its class: `keyword`, `comment`, `string`,
    /// `constant`, `type` or `function`. A fragment that does not parse is coloured as far as it goes.
    pub fn highlight(self, text: &str) -> Vec<(Range<usize>, &'static str)> {
        classify(self, text).unwrap_or_default()
    }
}

fn classify(language: Language, text: &str) -> Option<Vec<(Range<usize>, &'static str)>> {
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar)()).ok()?;
    let tree = parser.parse(text, None)?;
    let mut cursor = tree.walk();
    let mut tokens = Vec::new();
    // The kind of each node above the cursor, with the field in which its own parent holds it.
    let mut above: Vec<(&str, Option<&str>)> = Vec::new();
    loop {
        let (node, field) = (cursor.node(), cursor.field_name());
        let own = node.is_named().then(|| language.rules.highlight(node.kind())).flatten();
        match own.or_else(|| class(node, field, above.last().copied().unwrap_or_default())) {
            Some(class) => tokens.push((node.byte_range(), class)),
            None if cursor.goto_first_child() => {
                above.push((node.kind(), field));
                continue;
            }
            None => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Some(tokens);
            }
            above.pop();
        }
    }
}

/// The grammars name their nodes alike, so most of the rules serve them all.
fn class(
    node: Node,
    field: Option<&str>,
    (parent, parent_field): (&str, Option<&str>),
) -> Option<&'static str> {
    let kind = node.kind();
    let has = |text: &str, parts: &[&str]| parts.iter().any(|part| text.contains(part));
    if !node.is_named() {
        return (kind.len() > 1 && kind.bytes().all(|b| b.is_ascii_lowercase() || b == b'#'))
            .then_some("keyword");
    }
    let is_function = match field {
        Some("function" | "macro") => true,
        Some("name" | "declarator") if has(parent, &["function", "method"]) => true,
        Some("name" | "field" | "property" | "attribute") => parent_field == Some("function"),
        _ => false,
    };
    Some(match kind {
        _ if kind.contains("comment") => "comment",
        _ if has(kind, &["string", "char_literal", "character_literal"]) => "string",
        "self" | "this" | "super" => "keyword",
        "number" | "integer" | "float" | "true" | "false" | "null" | "nil" => "constant",
        _ if kind.ends_with("_literal") && has(kind, &["int", "float", "number", "boolean", "null"]) => {
            "constant"
        }
        "type_identifier" | "primitive_type" => "type",
        _ if is_function && node.child_count() == 0 => "function",
        _ => return None,
    })
}
