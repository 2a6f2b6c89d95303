//! C#.

use std::collections::HashSet;

use crate::code::syntax::definition::{Definition, Extent};
use crate::code::syntax::language::{Language, Parse, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::node::text_of;
use crate::code::syntax::role::{Context, Kind, Role, defines};

pub const CSHARP: Language = Language {
    name: "csharp",
    extensions: &["cs", "csx"],
    family: "csharp",
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    rules: &CSharp,
};

struct CSharp;

impl Rules for CSharp {
    fn role(&self, cx: Context) -> Role {
        let prefixed = |prefix: &str, field: &str| {
            let rest = cx.field(field).map_or("", |node| text_of(node, cx.text));
            defines(Kind::Function, vec![self.segments(&format!("{prefix}{rest}"))])
        };
        match cx.node.kind() {
            "namespace_declaration" | "file_scoped_namespace_declaration" => {
                Role::Scope(cx.field("name").map(|name| cx.path(name)).unwrap_or_default())
            }
            "class_declaration"
            | "struct_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "delegate_declaration" => cx.named(Kind::Item),
            "method_declaration" if cx.field("body").is_none() => cx.named(Kind::Secondary),
            "method_declaration"
            | "constructor_declaration"
            | "local_function_statement"
            | "property_declaration"
            | "event_declaration" => cx.named(Kind::Function),
            "destructor_declaration" => prefixed("~", "name"),
            "operator_declaration" => prefixed("operator ", "operator"),
            "conversion_operator_declaration" => prefixed("operator ", "type"),
            "indexer_declaration" => cx.defines_word(Kind::Function, "this"),
            "field_declaration" | "event_field_declaration" => {
                let declarators =
                    cx.child("variable_declaration").map(|list| cx.at(list).children("variable_declarator"));
                cx.defines(
                    Kind::Secondary,
                    declarators.iter().flatten().filter_map(|one| one.child_by_field_name("name")),
                )
            }
            "enum_member_declaration" => cx.named(Kind::Secondary),
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &[
            "string_literal",
            "verbatim_string_literal",
            "raw_string_literal",
            "interpolated_string_expression",
            "character_literal",
            "preproc_else",
            "preproc_elif",
        ]
    }

    /// The grammar passes over what follows `#else`, so the text is read again without its conditions.
    fn definitions(&self, text: &str, parse: &mut Parse) -> Option<Vec<Definition>> {
        let mut definitions = parse(text)?;
        if text.contains("#el") {
            let is_condition =
                |line: &str| ["#if", "#el", "#endif"].iter().any(|word| line.trim_start().starts_with(word));
            let lines: Vec<&str> =
                text.lines().map(|line| if is_condition(line) { "" } else { line }).collect();
            let end = |found: &Definition| (found.name().to_owned(), found.lines.end);
            let known: HashSet<_> = definitions.iter().map(end).collect();
            let is_new = |found: &Definition| found.extent == Extent::Parsed && !known.contains(&end(found));
            definitions.extend(parse(&lines.join("\n"))?.into_iter().filter(is_new));
        }
        Some(definitions)
    }

    fn has_overloads(&self) -> bool {
        true
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "initializer_expression"
                | "enum_member_declaration_list"
                | "switch_expression"
                | "collection_expression"
                | "anonymous_object_creation_expression"
        )
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        match kind {
            "predefined_type" => Some("type"),
            "real_literal" => Some("constant"),
            _ => None,
        }
    }
}
