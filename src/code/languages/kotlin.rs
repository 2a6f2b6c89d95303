//! Kotlin.

use tree_sitter::Node;

use crate::code::syntax::definition::literal_segments;
use crate::code::syntax::language::{Keywords, Language, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::role::{Context, Kind, Role, defines};

pub const KOTLIN: Language = Language {
    name: "kotlin",
    extensions: &["kt", "kts"],
    family: "kotlin",
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    rules: &Kotlin,
};

struct Kotlin;

impl Rules for Kotlin {
    fn role(&self, cx: Context) -> Role {
        let first_name = |node: Node<'_>| cx.at(node).child("identifier").map(|name| cx.path(name));
        match cx.node.kind() {
            "class_declaration" | "object_declaration" | "companion_object" => cx.named(Kind::Item),
            "function_declaration" => member(cx, Kind::Function, cx.field("name")),
            "secondary_constructor" => cx.defines_word(Kind::Function, "constructor"),
            "anonymous_initializer" => cx.defines_word(Kind::Function, "init"),
            "property_declaration" if !cx.in_function => member(
                cx,
                Kind::Secondary,
                cx.child("variable_declaration").and_then(|one| cx.at(one).child("identifier")),
            ),
            "class_parameter" if cx.child("val").or(cx.child("var")).is_none() => Role::Opaque,
            "class_parameter" | "enum_entry" => {
                defines(Kind::Secondary, first_name(cx.node).into_iter().collect())
            }
            "type_alias" => defines(Kind::Item, first_name(cx.node).into_iter().collect()),
            "lambda_literal" | "function_body" => Role::Body,
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string_literal", "multiline_string_literal", "character_literal"]
    }

    fn keywords(&self) -> Option<Keywords> {
        Some(Keywords { function: "fun", types: &["class", "interface", "object"] })
    }

    fn segments(&self, symbol: &str) -> Vec<String> {
        literal_segments(symbol)
    }

    fn has_overloads(&self) -> bool {
        true
    }

    /// A line that begins with a sign or a square bracket starts a statement, but the grammar joins it to
    /// the line before.
    fn depends_on_spacing(&self, node: Node) -> bool {
        let begins_a_line = |(left, next): (Node, Node)| {
            matches!(next.kind(), "+" | "-" | "[") && next.start_position().row > left.end_position().row
        };
        matches!(node.kind(), "binary_expression" | "index_expression")
            && node.child(0).zip(node.child(1)).is_some_and(begins_a_line)
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "source_file" | "block" | "lambda_literal" | "class_body" | "when_expression"
        )
    }

    fn allows_trailing_comma(&self, _: &Siblings) -> bool {
        true
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        (kind == "user_type").then_some("type")
    }
}

/// A function or property. That of an extension is qualified by the type that it extends.
fn member(cx: Context, kind: Kind, name: Option<Node>) -> Role {
    let Some(name) = name else { return Role::Nothing };
    let receiver =
        cx.child("user_type").or(cx.child("nullable_type")).filter(|of| of.end_byte() < name.start_byte());
    let receiver = receiver.and_then(|of| cx.path(of).pop()).map(|of| of.trim_end_matches('?').to_owned());
    defines(kind, vec![receiver.into_iter().chain(cx.path(name)).collect()])
}
