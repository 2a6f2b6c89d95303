//! Python.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::{Siblings, double_quoted};
use crate::code::syntax::node::text_of;
use crate::code::syntax::role::{Context, Kind, Role};

pub const PYTHON: Language = Language {
    name: "python",
    extensions: &["py", "pyi", "pyw"],
    family: "python",
    grammar: || tree_sitter_python::LANGUAGE.into(),
    rules: &Python,
};

struct Python;

impl Rules for Python {
    fn role(&self, cx: Context) -> Role {
        match cx.node.kind() {
            "decorated_definition" => Role::Wrapper,
            "function_definition" => {
                let is_overload =
                    |node: Node| node.kind() == "decorator" && text_of(node, cx.text).ends_with("overload");
                let is_stub = cx.parent.kind() == "decorated_definition"
                    && cx.parent.named_children(&mut cx.parent.walk()).any(is_overload);
                cx.named(if is_stub { Kind::Secondary } else { Kind::Function })
            }
            "class_definition" => cx.named(Kind::Item),
            "type_alias_statement" => cx.defines(Kind::Item, cx.field("left")),
            "assignment" if !cx.in_function => match cx.field("left") {
                Some(left) if left.kind() == "identifier" => cx.defines(Kind::Secondary, [left]),
                Some(left) if left.kind() == "pattern_list" => {
                    cx.defines(Kind::Secondary, left.named_children(&mut left.walk()))
                }
                _ => Role::Opaque,
            },
            "call" | "string" | "parameters" => Role::Opaque,
            _ => Role::Nothing,
        }
    }

    fn needs_receiver(&self) -> bool {
        true
    }

    fn literals(&self) -> &'static [&'static str] {
        &["string"]
    }

    fn is_attribute(&self, kind: &str) -> bool {
        kind == "decorator"
    }

    fn is_indentation_sensitive(&self) -> bool {
        true
    }

    fn is_indented_clause(&self, kind: &str) -> bool {
        matches!(kind, "elif_clause" | "else_clause" | "except_clause" | "finally_clause")
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(siblings.parent, "module" | "block")
    }

    fn has_optional_brackets(&self, siblings: &Siblings) -> bool {
        let holder = siblings.grandparent;
        match siblings.parent {
            "import_from_statement" | "with_clause" => true,
            "argument_list" => holder == "class_definition" && siblings.nodes.len() == 2,
            "tuple" | "tuple_pattern" => {
                matches!(holder, "assignment" | "for_statement" | "return_statement")
                    && siblings.count(",") > 0
            }
            "parenthesized_expression" => {
                let is_plain = |only: Node| !matches!(only.kind(), "yield" | "named_expression");
                WHOLE_VALUES.contains(&holder) && siblings.only_operand().is_some_and(is_plain)
            }
            _ => false,
        }
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        match siblings.parent {
            "argument_list"
            | "parameters"
            | "list"
            | "set"
            | "dictionary"
            | "import_from_statement"
            | "with_clause" => true,
            "subscript" => siblings.count(",") > 1,
            _ => siblings.lists_several(),
        }
    }

    fn is_optional(&self, siblings: &Siblings, index: usize) -> bool {
        match siblings.kind(index) {
            ";" | "," => self.lists_statements(siblings),
            kind => kind == "line_continuation",
        }
    }

    fn spelling<'a>(&self, kind: &str, text: &'a str) -> Cow<'a, str> {
        match kind {
            "string" => double_quoted(text),
            "integer" | "float" => text.to_ascii_lowercase().into(),
            _ => text.into(),
        }
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        (kind == "none").then_some("constant")
    }
}

/// Places where any expression stands whole, so that brackets around it group nothing.
const WHOLE_VALUES: &[&str] = &[
    "assignment",
    "augmented_assignment",
    "return_statement",
    "if_statement",
    "elif_clause",
    "while_statement",
    "for_statement",
    "assert_statement",
    "expression_statement",
    "keyword_argument",
    "pair",
    "argument_list",
    "list",
    "tuple",
    "delete_statement",
    "raise_statement",
    "parenthesized_expression",
    "default_parameter",
];
