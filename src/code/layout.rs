//! What formatters add, remove and respell without changing what the code means.
//!
//! Each rule lists where it is safe. Anything that is not listed counts as a change.

use std::borrow::Cow;

use tree_sitter::Node;

use super::language::Language::{self, C, Go, Java, JavaScript, Python, Rust};
use super::source::is_word_byte;
use super::syntax::text_of;

/// A node and its children.
pub struct Family<'a, 'tree> {
    pub language: Language,
    pub kind: &'tree str,
    /// The kind of the node's own parent.
    pub parent: &'tree str,
    pub children: &'a [Node<'tree>],
    pub text: &'a str,
}

impl<'tree> Family<'_, 'tree> {
    /// Whether the children are statements that a line end can separate.
    pub fn lists_statements(&self) -> bool {
        match self.language.family() {
            Python => matches!(self.kind, "module" | "block"),
            JavaScript => matches!(
                self.kind,
                "program"
                    | "statement_block"
                    | "class_body"
                    | "switch_case"
                    | "switch_default"
                    | "interface_body"
                    | "object_type"
            ),
            Go => matches!(
                self.kind,
                "source_file"
                    | "statement_list"
                    | "field_declaration_list"
                    | "interface_type"
                    | "import_spec_list"
                    | "const_declaration"
                    | "var_spec_list"
                    | "type_declaration"
            ),
            Rust => self.kind == "match_block",
            _ => false,
        }
    }

    /// Whether the node means the same without the brackets among its children.
    pub fn has_optional_brackets(&self) -> bool {
        match (self.language.family(), self.kind) {
            (Rust, "block") => {
                let is_value =
                    |only: Node| !text_of(only, self.text).ends_with(';') && !only.kind().ends_with("_item");
                matches!(self.parent, "match_arm" | "closure_expression")
                    && self.only_child().is_some_and(is_value)
            }
            (Python, "import_from_statement" | "with_clause") => true,
            (Python, "argument_list") => self.parent == "class_definition" && self.children.len() == 2,
            (Python, "tuple" | "tuple_pattern") => {
                matches!(self.parent, "assignment" | "for_statement" | "return_statement")
                    && self.count(",") > 0
            }
            (Python, "parenthesized_expression") => {
                let is_plain = |only: Node| !matches!(only.kind(), "yield" | "named_expression");
                PYTHON_WHOLE_VALUES.contains(&self.parent) && self.only_child().is_some_and(is_plain)
            }
            (JavaScript, "parenthesized_expression") => {
                self.only_child().is_some_and(|only| match only.kind() {
                    "sequence_expression" => false,
                    _ if self.parent == "arrow_function" => !text_of(only, self.text).starts_with('{'),
                    "jsx_element" | "jsx_self_closing_element" => true,
                    "binary_expression" if self.parent == "binary_expression" => {
                        binds_tighter_than_parent(only)
                    }
                    "binary_expression" if self.parent == "ternary_expression" => true,
                    _ => SCRIPT_WHOLE_VALUES.contains(&self.parent),
                })
            }
            (JavaScript, "formal_parameters") => {
                let is_name = |only: Node| text_of(only, self.text).bytes().all(is_word_byte);
                self.parent == "arrow_function" && self.only_child().is_some_and(is_name)
            }
            (JavaScript, "arguments") => self.parent == "new_expression" && self.children.len() == 2,
            _ => false,
        }
    }

    /// Whether the child at `index` can be left out. `bare` is [`Self::has_optional_brackets`].
    pub fn is_optional(&self, index: usize, bare: bool) -> bool {
        let is_last = || self.next(index).is_none();
        match (self.language.family(), self.children[index].kind()) {
            (_, "(" | ")" | "{" | "}") => bare,
            (Rust, ",") if self.kind == "match_arm" => true,
            (Python | JavaScript | Go, ";" | ",") if self.lists_statements() => true,
            (JavaScript, ";") => is_last() && self.kind != "empty_statement",
            (JavaScript, "empty_statement") => self.lists_statements(),
            (JavaScript, "|") => self.kind == "union_type" && index == 0,
            (Python, "line_continuation") => true,
            (_, ",") => {
                let is_trailing =
                    self.next(index).is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">"));
                is_trailing && self.allows_trailing_comma(index)
            }
            _ => false,
        }
    }

    fn allows_trailing_comma(&self, index: usize) -> bool {
        // The one comma of `(a,)` makes a tuple, and the second of `[a,,]` a hole.
        let makes_no_tuple =
            || self.count(",") > 1 || self.children.iter().filter(|c| is_operand(c)).count() > 1;
        let previous = self.children[..index].iter().rfind(|child| !child.is_extra());
        match (self.language.family(), self.kind) {
            _ if previous.is_none_or(|previous| matches!(previous.kind(), "," | "[" | "(")) => false,
            (Rust, "token_tree") => self.count(",") > 1 || self.count("(") == 0 || self.follows_name(),
            (Rust, "token_repetition" | "token_repetition_pattern" | "token_tree_pattern") => false,
            (Rust, "tuple_expression" | "tuple_type" | "tuple_pattern") => makes_no_tuple(),
            (
                Python,
                "argument_list"
                | "parameters"
                | "list"
                | "set"
                | "dictionary"
                | "import_from_statement"
                | "with_clause",
            ) => true,
            (Python, "subscript") => self.count(",") > 1,
            (Python, _) => makes_no_tuple(),
            (Rust | JavaScript | Go, _) => true,
            (Java | C, kind) => {
                matches!(kind, "array_initializer" | "enum_body" | "initializer_list" | "enumerator_list")
            }
            _ => false,
        }
    }

    /// Whether a bracket in a macro's input opens the arguments of a call.
    fn follows_name(&self) -> bool {
        let before =
            self.children.first().and_then(|open| self.text.get(..open.start_byte())).unwrap_or_default();
        let word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        self.parent == "macro_invocation"
            || !matches!(word, "" | "in" | "return" | "let" | "match" | "mut" | "break" | "if" | "for")
    }

    fn next(&self, index: usize) -> Option<&Node<'tree>> {
        self.children[index + 1..].iter().find(|child| !child.is_extra())
    }

    fn count(&self, kind: &str) -> usize {
        self.children.iter().filter(|child| child.kind() == kind).count()
    }

    fn only_child(&self) -> Option<Node<'tree>> {
        let mut operands = self.children.iter().copied().filter(is_operand);
        operands.next().filter(|_| operands.next().is_none())
    }
}

fn is_operand(node: &Node) -> bool {
    node.is_named() && !node.is_extra()
}

/// Places where any expression stands whole, so that brackets around it group nothing.
const PYTHON_WHOLE_VALUES: &[&str] = &[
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
const SCRIPT_WHOLE_VALUES: &[&str] = &[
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

/// Clauses whose indentation says which statement they belong to.
pub fn is_python_clause(kind: &str) -> bool {
    matches!(kind, "elif_clause" | "else_clause" | "except_clause" | "finally_clause")
}

/// Nodes in which white space is content.
pub fn is_literal(kind: &str) -> bool {
    matches!(
        kind,
        "string"
            | "string_literal"
            | "raw_string_literal"
            | "interpreted_string_literal"
            | "char_literal"
            | "character_literal"
            | "rune_literal"
            | "template_string"
            | "template_literal_type"
            | "regex"
            | "jsx_text"
            | "preproc_arg"
            | "system_lib_string"
    )
}

/// One spelling for all the ways of writing a literal that formatters turn into each other.
pub fn literal<'a>(language: Language, kind: &str, text: &'a str) -> Cow<'a, str> {
    match (language.family(), kind) {
        (Python | JavaScript, "string") => requoted(text).map_or(text.into(), Cow::Owned),
        (_, "jsx_text") => jsx_text(text).into(),
        (_, "preproc_arg") => text.trim().into(),
        _ => text.into(),
    }
}

fn requoted(text: &str) -> Option<String> {
    let (prefix, quoted) = text.split_at(text.find(['"', '\''])?);
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|q| quoted.len() >= 2 * q.len() && quoted.starts_with(q))?;
    let content = quoted.strip_prefix(quote)?.strip_suffix(quote)?;
    let prefix = prefix.to_ascii_lowercase().replace('u', "");
    let mut spelling = format!("{prefix}\"");
    let mut chars = content.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some(quote @ ('"' | '\''))) if !prefix.contains('r') => spelling.push(quote),
            (c, escaped) => spelling.extend([c].into_iter().chain(escaped)),
        }
    }
    Some(spelling + "\"")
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

/// The name in a quoted key that needs no quotes.
pub fn bare_key<'a>(language: Language, node: Node, parent: &str, spelling: &'a str) -> Option<&'a str> {
    let name = spelling.strip_prefix('"')?.strip_suffix('"')?;
    let is_name =
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && name.bytes().all(is_word_byte);
    let is_key = || node.next_sibling().is_some_and(|next| next.kind() == ":");
    (language.family() == JavaScript && parent == "pair" && is_name && is_key()).then_some(name)
}

/// A token that is no literal. The letters in a number may be of either case.
pub fn word<'a>(kind: &str, text: &'a str) -> Cow<'a, str> {
    match kind {
        "number" | "integer" | "float" => text.to_ascii_lowercase().into(),
        _ => text.into(),
    }
}

/// A line of a comment without the space around it or after a `#`.
pub fn comment_line(line: &str) -> Cow<'_, str> {
    match line.trim().strip_prefix("# ") {
        Some(rest) if !rest.starts_with('!') => format!("#{rest}").into(),
        _ => line.trim().into(),
    }
}
