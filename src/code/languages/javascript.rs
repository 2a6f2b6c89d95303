//! JavaScript, TypeScript and TSX, whose grammars name their nodes alike.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::{Siblings, double_quoted};
use crate::code::syntax::node::text_of;
use crate::code::syntax::role::{Context, Kind, Role, defines};
use crate::code::text::is_word_byte;

pub const JAVASCRIPT: Language = Language {
    name: "javascript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    family: "javascript",
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    rules: &JavaScript,
};

pub const TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    ..JAVASCRIPT
};

pub const TSX: Language = Language {
    name: "tsx",
    extensions: &["tsx"],
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    ..JAVASCRIPT
};

struct JavaScript;

impl Rules for JavaScript {
    fn role(&self, cx: Context) -> Role {
        // In `open = function open() {}` the assignment has defined the name already.
        let has_own_name = || {
            let given = ["left", "name", "key"].iter().find_map(|field| cx.parent.child_by_field_name(field));
            cx.field("name")
                .is_some_and(|own| given.and_then(|given| cx.path(given).pop()) != cx.path(own).pop())
        };
        let is_import =
            || cx.field("value").is_some_and(|value| text_of(value, cx.text).starts_with("require("));
        let holds_callable = |field| cx.field(field).is_some_and(is_callable);
        match cx.node.kind() {
            "export_statement" | "ambient_declaration" => Role::Wrapper,
            "lexical_declaration" | "variable_declaration" => cx.wraps_one(&["variable_declarator"]),
            "function_declaration" | "generator_function_declaration" | "method_definition" => {
                cx.named(Kind::Function)
            }
            "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "type_alias_declaration"
            | "internal_module"
            | "module" => cx.named(Kind::Item),
            "function_signature"
            | "method_signature"
            | "abstract_method_signature"
            | "property_signature"
            | "enum_assignment" => cx.named(Kind::Secondary),
            "property_identifier" if cx.parent.kind() == "enum_body" => {
                cx.defines(Kind::Secondary, [cx.node])
            }
            "public_field_definition" => cx.named(Kind::Item),
            "field_definition" => cx.defines(Kind::Item, cx.field("property")),
            "variable_declarator" if is_import() => Role::Opaque,
            "variable_declarator" if !cx.in_function || holds_callable("value") => {
                cx.defines(Kind::Item, cx.field("name").filter(|name| name.kind() == "identifier"))
            }
            "pair" if holds_callable("value") => cx.defines(Kind::Function, cx.field("key")),
            "assignment_expression" if cx.parent.kind() == "expression_statement" => assignment(cx),
            "function_expression" | "class" if has_own_name() => cx.named(Kind::Function),
            "arrow_function" | "function_expression" | "generator_function" | "for_statement" => Role::Body,
            "formal_parameters" | "type_annotation" | "import_statement" => Role::Opaque,
            _ => Role::Nothing,
        }
    }

    fn needs_receiver(&self) -> bool {
        true
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string", "template_string", "template_literal_type", "regex", "jsx_text"]
    }

    fn is_attribute(&self, kind: &str) -> bool {
        kind == "decorator"
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "program"
                | "statement_block"
                | "class_body"
                | "switch_case"
                | "switch_default"
                | "interface_body"
                | "object_type"
        )
    }

    fn has_optional_brackets(&self, siblings: &Siblings) -> bool {
        let holder = siblings.grandparent;
        match siblings.parent {
            "parenthesized_expression" => siblings.only_operand().is_some_and(|only| match only.kind() {
                "sequence_expression" => false,
                _ if holder == "arrow_function" => !text_of(only, siblings.text).starts_with('{'),
                "jsx_element" | "jsx_self_closing_element" => true,
                "binary_expression" if holder == "binary_expression" => binds_tighter_than_parent(only),
                "binary_expression" if holder == "ternary_expression" => true,
                _ => WHOLE_VALUES.contains(&holder),
            }),
            "formal_parameters" => {
                let is_name = |only: Node| text_of(only, siblings.text).bytes().all(is_word_byte);
                holder == "arrow_function" && siblings.only_operand().is_some_and(is_name)
            }
            "arguments" => holder == "new_expression" && siblings.nodes.len() == 2,
            _ => false,
        }
    }

    fn allows_trailing_comma(&self, _: &Siblings) -> bool {
        true
    }

    fn is_optional(&self, siblings: &Siblings, index: usize) -> bool {
        match siblings.kind(index) {
            ";" | "," | "empty_statement" if self.lists_statements(siblings) => true,
            ";" => siblings.next(index).is_none() && siblings.parent != "empty_statement",
            "|" => siblings.parent == "union_type" && index == 0,
            _ => false,
        }
    }

    fn spelling<'a>(&self, kind: &str, text: &'a str) -> Cow<'a, str> {
        match kind {
            "string" => double_quoted(text),
            "jsx_text" => jsx_text(text).into(),
            "number" => text.to_ascii_lowercase().into(),
            _ => text.into(),
        }
    }

    fn unquoted<'a>(&self, literal: Node, parent: &str, spelling: &'a str) -> Option<&'a str> {
        let name = spelling.strip_prefix('"')?.strip_suffix('"')?;
        let is_name =
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && name.bytes().all(is_word_byte);
        let is_key = || literal.next_sibling().is_some_and(|next| next.kind() == ":");
        (parent == "pair" && is_name && is_key()).then_some(name)
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        (kind == "predefined_type").then_some("type")
    }
}

fn is_callable(value: Node) -> bool {
    matches!(value.kind(), "arrow_function" | "function_expression" | "generator_function" | "class")
}

/// `Box.prototype.open = function () {}`, `exports.LIMIT = 3`, and chains of them.
fn assignment(cx: Context) -> Role {
    let (mut value, mut names) = (cx.node, Vec::new());
    while value.kind() == "assignment_expression"
        && let Some(right) = value.child_by_field_name("right")
    {
        let left = value.child_by_field_name("left").filter(|left| left.kind() != "subscript_expression");
        names.extend(left.map(|left| cx.path(left)));
        value = right;
    }
    let is_export = names.iter().flatten().any(|part| part == "exports");
    for name in &mut names {
        name.retain(|part| !matches!(part.as_str(), "module" | "exports" | "prototype" | "this"));
    }
    match (is_callable(value), is_export) {
        (true, _) => defines(Kind::Function, names),
        (false, true) => defines(Kind::Secondary, names),
        (false, false) => Role::Nothing,
    }
}

/// Places where any expression stands whole, so that brackets around it group nothing.
const WHOLE_VALUES: &[&str] = &[
    "variable_declarator",
    "assignment_expression",
    "augmented_assignment_expression",
    "return_statement",
    "throw_statement",
    "arguments",
    "array",
    "pair",
    "parenthesized_expression",
    "jsx_expression",
];

/// Whether brackets only spell out precedence, as in `(a && b) || c`.
fn binds_tighter_than_parent(inner: Node) -> bool {
    let level = |node: Node| {
        let levels: [&[&str]; 6] = [
            &["||"],
            &["&&"],
            &["==", "===", "!=", "!=="],
            &["<", ">", "<=", ">="],
            &["+", "-"],
            &["*", "/", "%"],
        ];
        let operator = node.child_by_field_name("operator")?.kind();
        levels.iter().position(|level| level.contains(&operator))
    };
    let outer = inner.parent().and_then(|brackets| brackets.parent()).and_then(level);
    outer.is_some() && level(inner) > outer
}

/// JSX drops the white space around a line end, and joins the lines with one space.
fn jsx_text(text: &str) -> String {
    let last = text.matches('\n').count();
    let lines = text.split('\n').enumerate().map(|(index, line)| {
        let line = if index > 0 { line.trim_ascii_start() } else { line };
        if index < last { line.trim_ascii_end() } else { line }
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
