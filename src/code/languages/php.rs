//! PHP.

use std::borrow::Cow;

use crate::code::syntax::definition::segments;
use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::{Siblings, double_quoted};
use crate::code::syntax::node::text_of;
use crate::code::syntax::role::{Context, Kind, Role};

pub const PHP: Language = Language {
    name: "php",
    extensions: &["php", "phtml"],
    family: "php",
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    rules: &Php,
};

struct Php;

impl Rules for Php {
    fn role(&self, cx: Context) -> Role {
        let first_of_each = |kind| cx.children(kind).into_iter().filter_map(|one| one.named_child(0));
        match cx.node.kind() {
            "function_definition" | "method_declaration" => cx.named(Kind::Function),
            "class_declaration" | "interface_declaration" | "trait_declaration" | "enum_declaration" => {
                cx.named(Kind::Item)
            }
            "const_declaration" => cx.defines(Kind::Item, first_of_each("const_element")),
            "property_declaration" => cx.defines(Kind::Secondary, first_of_each("property_element")),
            "property_promotion_parameter" | "enum_case" => cx.named(Kind::Secondary),
            "function_call_expression"
                if cx.field("function").is_some_and(|name| text_of(name, cx.text) == "define") =>
            {
                let name = cx.field("arguments").and_then(|list| list.named_child(0)?.named_child(0));
                cx.defines(Kind::Item, name.filter(|name| name.kind().ends_with("string")))
            }
            _ => Role::Nothing,
        }
    }

    fn needs_receiver(&self) -> bool {
        true
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string", "encapsed_string", "heredoc", "nowdoc", "shell_command_expression", "text"]
    }

    /// The namespace is left out, as a file rarely has more than one.
    fn segments(&self, symbol: &str) -> Vec<String> {
        let name = symbol.split('(').next().and_then(|name| name.rsplit('\\').next()).unwrap_or(symbol);
        segments(&name.replace("->", "::").replace('$', ""))
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "arguments" | "formal_parameters" | "array_creation_expression" | "match_block"
        )
    }

    /// The two kinds of quote differ only in escapes and interpolation.
    fn spelling<'a>(&self, kind: &str, text: &'a str) -> Cow<'a, str> {
        let is_plain = kind.ends_with("string") && !text.contains(['\\', '$']);
        if is_plain { double_quoted(text) } else { text.into() }
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        match kind {
            "heredoc" | "nowdoc" => Some("string"),
            "named_type" => Some("type"),
            "boolean" => Some("constant"),
            _ => None,
        }
    }
}
