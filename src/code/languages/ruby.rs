//! Ruby.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::code::syntax::definition::literal_segments;
use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::{Siblings, double_quoted};
use crate::code::syntax::node::text_of;
use crate::code::syntax::role::{Context, Kind, Role, defines};

pub const RUBY: Language = Language {
    name: "ruby",
    extensions: &["rb", "rake", "gemspec", "ru"],
    family: "ruby",
    grammar: || tree_sitter_ruby::LANGUAGE.into(),
    rules: &Ruby,
};

struct Ruby;

impl Rules for Ruby {
    fn role(&self, cx: Context) -> Role {
        match cx.node.kind() {
            "method" | "singleton_method" => cx.named(Kind::Function),
            "class" | "module" => cx.named(Kind::Item),
            "alias" => cx.named(Kind::Secondary),
            "assignment" | "operator_assignment" if !cx.in_function => {
                let is_constant = |left: &Node| matches!(left.kind(), "constant" | "scope_resolution");
                cx.defines(Kind::Item, cx.field("left").filter(is_constant))
            }
            "call" if !cx.in_function && cx.field("receiver").is_none() => defining_call(cx),
            _ => Role::Nothing,
        }
    }

    fn literals(&self) -> &'static [&'static str] {
        &[
            "string",
            "bare_string",
            "bare_symbol",
            "heredoc_body",
            "regex",
            "delimited_symbol",
            "character",
            "subshell",
            "uninterpreted",
        ]
    }

    fn segments(&self, symbol: &str) -> Vec<String> {
        literal_segments(symbol)
    }

    /// A here-document starts on the line after the expression that names it.
    fn last_part<'tree>(&self, mut node: Node<'tree>, text: &str) -> Option<Node<'tree>> {
        text_of(node, text).lines().next_back().filter(|line| line.contains("<<"))?;
        while node.next_sibling().is_none() {
            node = node.parent()?;
        }
        let following = std::iter::successors(node.next_sibling(), Node::next_sibling);
        following.take_while(|next| next.is_extra()).filter(|next| next.kind() == "heredoc_body").last()
    }

    fn depends_on_spacing(&self, node: Node) -> bool {
        matches!(node.kind(), "argument_list" | "parenthesized_statements")
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "program"
                | "body_statement"
                | "block_body"
                | "then"
                | "else"
                | "ensure"
                | "do"
                | "begin"
                | "parenthesized_statements"
        )
    }

    fn allows_trailing_comma(&self, siblings: &Siblings) -> bool {
        matches!(siblings.parent, "argument_list" | "array" | "hash")
    }

    fn is_optional(&self, siblings: &Siblings, index: usize) -> bool {
        siblings.kind(index) == ";" && self.lists_statements(siblings)
    }

    /// The two kinds of quote differ only in escapes and interpolation.
    fn spelling<'a>(&self, kind: &str, text: &'a str) -> Cow<'a, str> {
        let is_plain = kind == "string" && text.starts_with(['"', '\'']) && !text.contains(['\\', '#']);
        if is_plain { double_quoted(text) } else { text.into() }
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        match kind {
            "heredoc_body" | "regex" => Some("string"),
            "simple_symbol" | "hash_key_symbol" => Some("constant"),
            "constant" => Some("type"),
            _ => None,
        }
    }
}

/// `attr_reader :a, :b`, `define_method(:a) { ... }` and their like.
fn defining_call(cx: Context) -> Role {
    let (kind, count) = match cx.field("method").map(|method| text_of(method, cx.text)) {
        Some("attr" | "attr_reader" | "attr_writer" | "attr_accessor") => (Kind::Secondary, usize::MAX),
        Some("alias_method") => (Kind::Secondary, 1),
        Some("define_method" | "define_singleton_method" | "scope" | "task") => (Kind::Function, 1),
        _ => return Role::Nothing,
    };
    let Some(arguments) = cx.field("arguments") else { return Role::Nothing };
    let mut cursor = arguments.walk();
    let symbols =
        arguments.named_children(&mut cursor).take(count).filter(|name| name.kind() == "simple_symbol");
    defines(kind, symbols.map(|name| cx.path(name)).collect())
}
