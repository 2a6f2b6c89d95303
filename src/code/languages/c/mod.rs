//! C and C++, whose grammars name their nodes alike.

mod header;
mod lexer;
mod outline;
mod scanner;

use std::borrow::Cow;

use tree_sitter::Node;

use crate::code::syntax::definition::Definition;
use crate::code::syntax::language::{Language, Parse, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::role::{Context, Kind, Role};

pub const C: Language = Language {
    name: "c",
    extensions: &["c", "h"],
    family: "c",
    grammar: || tree_sitter_c::LANGUAGE.into(),
    rules: &CFamily,
};

pub const CPP: Language = Language {
    name: "cpp",
    extensions: &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "ipp", "inl"],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    ..C
};

struct CFamily;

impl Rules for CFamily {
    fn role(&self, cx: Context) -> Role {
        let declared = || cx.fields("declarator").into_iter().filter_map(declared_name);
        match cx.node.kind() {
            "template_declaration" => Role::Wrapper,
            "template_parameter_list" | "parameter_list" | "friend_declaration" => Role::Opaque,
            "function_definition" => cx.defines(Kind::Function, declared()),
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
                match cx.field("body") {
                    Some(_) => cx.named(Kind::Item),
                    None => Role::Nothing,
                }
            }
            "preproc_def" | "preproc_function_def" | "alias_declaration" | "concept_definition" => {
                cx.named(Kind::Item)
            }
            "namespace_definition" | "enumerator" => cx.named(Kind::Secondary),
            "type_definition" => {
                let has_body = cx.field("type").is_some_and(|of| of.child_by_field_name("body").is_some());
                cx.defines(if has_body { Kind::Item } else { Kind::Secondary }, declared())
            }
            "declaration" | "field_declaration" if !cx.in_function => {
                let has_value = cx.fields("declarator").iter().any(|one| one.kind() == "init_declarator");
                cx.defines(if has_value { Kind::Item } else { Kind::Secondary }, declared())
            }
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string_literal", "raw_string_literal", "char_literal", "preproc_arg", "system_lib_string"]
    }

    fn definitions(&self, text: &str, parse: &mut Parse) -> Option<Vec<Definition>> {
        outline::definitions(text, parse)
    }

    fn dialect(&self, extension: &str, text: &str) -> Option<Language> {
        let opens_cpp = |line: &str| {
            let openers = ["class ", "namespace ", "template", "public:", "private:", "using "];
            openers.iter().any(|opener| line.trim_start().starts_with(opener))
        };
        (extension == "h" && (text.contains("std::") || text.lines().any(opens_cpp))).then_some(CPP)
    }

    fn has_overloads(&self) -> bool {
        true
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        matches!(siblings.parent, "initializer_list" | "enumerator_list")
    }

    fn spelling<'a>(&self, kind: &str, text: &'a str) -> Cow<'a, str> {
        if kind == "preproc_arg" { text.trim() } else { text }.into()
    }
}

/// The name inside a declarator such as `*(*name[3])(int)`.
fn declared_name(mut node: Node) -> Option<Node> {
    while node.kind().ends_with("declarator") {
        node = node.child_by_field_name("declarator").or_else(|| node.named_child(0))?;
    }
    Some(node)
}
