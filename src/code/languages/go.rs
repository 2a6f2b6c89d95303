//! Go.

use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::role::{Context, Kind, Role, defines};

pub const GO: Language = Language {
    name: "go",
    extensions: &["go"],
    family: "go",
    grammar: || tree_sitter_go::LANGUAGE.into(),
    rules: &Go,
};

struct Go;

impl Rules for Go {
    fn role(&self, cx: Context) -> Role {
        match cx.node.kind() {
            "function_declaration" => cx.named(Kind::Function),
            "method_declaration" => {
                let receiver =
                    cx.field("receiver").and_then(|list| list.named_child(0)?.child_by_field_name("type"));
                let name = receiver.into_iter().chain(cx.field("name")).flat_map(|part| cx.path(part));
                defines(Kind::Function, vec![name.collect()])
            }
            "type_spec" | "type_alias" => cx.named(Kind::Item),
            "const_spec" | "var_spec" if !cx.in_function => cx.named(Kind::Item),
            "field_declaration" | "method_elem" if !cx.in_function => cx.named(Kind::Secondary),
            "func_literal" => Role::Body,
            _ => Role::Nothing,
        }
    }

    fn needs_receiver(&self) -> bool {
        true
    }

    fn literals(&self) -> &'static [&'static str] {
        &["raw_string_literal", "interpreted_string_literal", "rune_literal"]
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "source_file"
                | "statement_list"
                | "field_declaration_list"
                | "interface_type"
                | "import_spec_list"
                | "const_declaration"
                | "var_spec_list"
                | "type_declaration"
        )
    }

    fn allows_trailing_comma(&self, _: &Siblings) -> bool {
        true
    }

    fn is_optional(&self, siblings: &Siblings, index: usize) -> bool {
        matches!(siblings.kind(index), ";" | ",") && self.lists_statements(siblings)
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        (kind == "rune_literal").then_some("string")
    }
}
