//! Rust.

use tree_sitter::{Node, Range};

use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::node::text_of;
use crate::code::syntax::role::{Context, Kind, Role};

pub const RUST: Language = Language {
    name: "rust",
    extensions: &["rs"],
    family: "rust",
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    rules: &Rust,
};

struct Rust;

impl Rules for Rust {
    fn role(&self, cx: Context) -> Role {
        match cx.node.kind() {
            "function_item" | "function_signature_item" => cx.named(Kind::Function),
            "mod_item" if cx.field("body").is_none() => cx.named(Kind::Secondary),
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" | "associated_type"
            | "const_item" | "static_item" | "mod_item" | "macro_definition" => cx.named(Kind::Item),
            "field_declaration" | "enum_variant" => cx.named(Kind::Secondary),
            "impl_item" => {
                let name = |field| {
                    let path = cx.path(cx.field(field)?);
                    Some(path.last()?.split_whitespace().last()?.to_owned())
                };
                Role::Scope(["type", "trait"].into_iter().filter_map(name).collect())
            }
            "token_tree" if cx.parent.kind() == "macro_invocation" && !cx.in_function => {
                items_in_macro(cx.node).map_or(Role::Opaque, Role::Embeds)
            }
            "token_tree" | "use_declaration" | "attribute_item" | "parameters" => Role::Opaque,
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string_literal", "raw_string_literal", "char_literal"]
    }

    fn has_overloads(&self) -> bool {
        true
    }

    fn is_attribute(&self, kind: &str) -> bool {
        kind == "attribute_item"
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        siblings.parent == "match_block"
    }

    fn has_optional_brackets(&self, siblings: &Siblings) -> bool {
        let is_value =
            |only: Node| !text_of(only, siblings.text).ends_with(';') && !only.kind().ends_with("_item");
        siblings.parent == "block"
            && matches!(siblings.grandparent, "match_arm" | "closure_expression")
            && siblings.only_operand().is_some_and(is_value)
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        match siblings.parent {
            "token_tree" => siblings.count(",") > 1 || siblings.count("(") == 0 || are_arguments(siblings),
            "token_repetition" | "token_repetition_pattern" | "token_tree_pattern" => false,
            "tuple_expression" | "tuple_type" | "tuple_pattern" => siblings.lists_several(),
            _ => true,
        }
    }

    fn is_optional(&self, siblings: &Siblings, index: usize) -> bool {
        siblings.parent == "match_arm" && siblings.kind(index) == ","
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        matches!(kind, "crate" | "mutable_specifier").then_some("keyword")
    }
}

/// What stands between a macro's brackets, if it looks like items.
fn items_in_macro(input: Node) -> Option<Range> {
    let tokens: Vec<Node> = input.children(&mut input.walk()).collect();
    let starts_item = |token: &Node| {
        matches!(
            token.kind(),
            "fn" | "struct" | "enum" | "trait" | "impl" | "mod" | "const" | "static" | "type"
        )
    };
    let (open, close) = (tokens.first()?, tokens.last()?);
    tokens.iter().any(starts_item).then(|| Range {
        start_byte: open.end_byte(),
        end_byte: close.start_byte(),
        start_point: open.end_position(),
        end_point: close.start_position(),
    })
}

/// Whether a bracket in a macro's input opens the arguments of a call.
fn are_arguments(siblings: &Siblings) -> bool {
    let before =
        siblings.nodes.first().and_then(|open| siblings.text.get(..open.start_byte())).unwrap_or_default();
    let word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    siblings.grandparent == "macro_invocation"
        || !matches!(word, "" | "in" | "return" | "let" | "match" | "mut" | "break" | "if" | "for")
}
