//! Source code as lines of escaped HTML, coloured by what its grammar makes of each token.

use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::html;
use crate::code::Language;

/// One string of HTML for each line of `text`. A fragment that does not parse is coloured as far as it goes.
pub fn lines(language: Option<Language>, text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut write = |piece: &str, class: Option<&str>| {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                lines.push(String::new());
            }
            match (lines.last_mut(), class) {
                (Some(line), Some(class)) if !part.is_empty() => {
                    line.extend(["<span class=\"", class, "\">", &html::escape(part), "</span>"]);
                }
                (Some(line), _) => line.push_str(&html::escape(part)),
                (None, _) => {}
            }
        }
    };
    let mut written = 0;
    for (range, class) in language.and_then(|language| tokens(language, text)).unwrap_or_default() {
        if let (Some(between), Some(token)) = (text.get(written..range.start), text.get(range.clone())) {
            write(between, None);
            write(token, Some(class));
            written = range.end;
        }
    }
    write(&text[written..], None);
    lines
}

fn tokens(language: Language, text: &str) -> Option<Vec<(Range<usize>, &'static str)>> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).ok()?;
    let tree = parser.parse(text, None)?;
    let mut cursor = tree.walk();
    let mut tokens = Vec::new();
    // The kind of each node above the cursor, with the field in which its own parent holds it.
    let mut above: Vec<(&str, Option<&str>)> = Vec::new();
    loop {
        let (node, field) = (cursor.node(), cursor.field_name());
        match class(node, field, above.last().copied().unwrap_or_default()) {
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

/// The grammars name their nodes alike, so one set of rules serves them all.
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
        _ if has(kind, &["string", "char_literal", "character_literal", "rune_literal"]) => "string",
        "self" | "this" | "super" | "crate" | "mutable_specifier" => "keyword",
        "number" | "integer" | "float" | "true" | "false" | "null" | "none" | "nil" => "constant",
        _ if kind.ends_with("_literal") && has(kind, &["int", "float", "number", "boolean", "null"]) => {
            "constant"
        }
        "type_identifier" | "primitive_type" | "predefined_type" => "type",
        _ if is_function && node.child_count() == 0 => "function",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_that_spans_lines_is_closed_on_each_and_markup_is_escaped() {
        insta::assert_snapshot!(lines(Some(Language::Rust), "fn f() -> u8 { /* a\n<b> */ g(\"<\", 1) }").join("\n"), @r#"
        <span class="keyword">fn</span> <span class="function">f</span>() -&gt; <span class="type">u8</span> { <span class="comment">/* a</span>
        <span class="comment">&lt;b&gt; */</span> <span class="function">g</span>(<span class="string">&quot;&lt;&quot;</span>, <span class="constant">1</span>) }
        "#);
        assert_eq!(lines(None, "<a>\n"), ["&lt;a&gt;", ""]);
    }
}
