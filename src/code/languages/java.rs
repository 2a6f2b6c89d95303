//! Java.

use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::role::{Context, Kind, Role};

pub const JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    family: "java",
    grammar: || tree_sitter_java::LANGUAGE.into(),
    rules: &Java,
};

struct Java;

impl Rules for Java {
    fn role(&self, cx: Context) -> Role {
        match cx.node.kind() {
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => cx.named(Kind::Item),
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "annotation_type_element_declaration" => cx.named(Kind::Function),
            "field_declaration" | "constant_declaration" => {
                let declarators = cx.fields("declarator");
                cx.defines(
                    Kind::Secondary,
                    declarators.iter().filter_map(|one| one.child_by_field_name("name")),
                )
            }
            "enum_constant" => cx.named(Kind::Secondary),
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string_literal", "character_literal"]
    }

    fn has_overloads(&self) -> bool {
        true
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        matches!(siblings.parent, "array_initializer" | "enum_body")
    }
}
