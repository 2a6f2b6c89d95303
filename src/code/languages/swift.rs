//! Swift.

use crate::code::syntax::definition::literal_segments;
use crate::code::syntax::language::{Keywords, Language, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::role::{Context, Kind, Role};

pub const SWIFT: Language = Language {
    name: "swift",
    extensions: &["swift"],
    family: "swift",
    grammar: || tree_sitter_swift::LANGUAGE.into(),
    rules: &Swift,
};

struct Swift;

impl Rules for Swift {
    fn role(&self, cx: Context) -> Role {
        // The grammar gives the field `name` to types too, so only the first is a declaration's own.
        let named = |kind| cx.defines(kind, cx.field("name"));
        let variables =
            || cx.fields("name").into_iter().filter_map(|one| one.child_by_field_name("bound_identifier"));
        match cx.node.kind() {
            "class_declaration" if cx.child("extension").is_some() => named(Kind::Secondary),
            "class_declaration"
            | "protocol_declaration"
            | "typealias_declaration"
            | "associatedtype_declaration" => named(Kind::Item),
            "function_declaration" => named(Kind::Function),
            "init_declaration" => cx.defines_word(Kind::Function, "init"),
            "deinit_declaration" => cx.defines_word(Kind::Function, "deinit"),
            "subscript_declaration" => cx.defines_word(Kind::Function, "subscript"),
            "protocol_function_declaration" => named(Kind::Secondary),
            "property_declaration" | "protocol_property_declaration" if !cx.in_function => {
                cx.defines(Kind::Secondary, variables())
            }
            "enum_entry" => cx.named(Kind::Secondary),
            "statements" => Role::Body,
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &["line_string_literal", "multi_line_string_literal", "raw_string_literal", "regex_literal"]
    }

    fn keywords(&self) -> Option<Keywords> {
        Some(Keywords {
            function: "func",
            types: &["actor", "class", "enum", "extension", "protocol", "struct"],
        })
    }

    fn segments(&self, symbol: &str) -> Vec<String> {
        literal_segments(symbol)
    }

    fn has_overloads(&self) -> bool {
        true
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "source_file" | "statements" | "class_body" | "enum_class_body" | "protocol_body"
        )
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        matches!(siblings.parent, "array_literal" | "dictionary_literal" | "value_arguments")
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        (kind == "real_literal").then_some("constant")
    }
}
