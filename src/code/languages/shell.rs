//! Shell scripts, parsed as Bash.

use tree_sitter::Node;

use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::layout::Siblings;
use crate::code::syntax::role::{Context, Kind, Role};

pub const SHELL: Language = Language {
    name: "shell",
    extensions: &["sh", "bash"],
    family: "shell",
    grammar: || tree_sitter_bash::LANGUAGE.into(),
    rules: &Shell,
};

struct Shell;

impl Rules for Shell {
    fn role(&self, cx: Context) -> Role {
        match cx.node.kind() {
            "function_definition" => cx.named(Kind::Function),
            // In `NAME=value command` the variable is only the command's.
            "variable_assignment" if !cx.in_function && cx.parent.kind() != "command" => {
                cx.defines(Kind::Secondary, cx.field("name").filter(|name| name.kind() == "variable_name"))
            }
            _ => Role::Nothing,
        }
    }

    /// Besides strings, whatever one more space would make into two words.
    fn literals(&self) -> &'static [&'static str] {
        &[
            "string",
            "raw_string",
            "ansi_c_string",
            "translated_string",
            "heredoc_body",
            "concatenation",
            "expansion",
            "variable_assignment",
            "file_descriptor",
            "regex",
        ]
    }

    /// A name may have dots and hyphens in it.
    fn segments(&self, symbol: &str) -> Vec<String> {
        let name = symbol.trim().trim_start_matches('$').trim_end_matches("()");
        name.split("::").filter(|part| !part.is_empty()).map(str::to_owned).collect()
    }

    fn depends_on_spacing(&self, node: Node) -> bool {
        node.kind() == "command"
    }

    fn lists_statements(&self, siblings: &Siblings) -> bool {
        matches!(
            siblings.parent,
            "program"
                | "compound_statement"
                | "subshell"
                | "do_group"
                | "if_statement"
                | "elif_clause"
                | "else_clause"
                | "while_statement"
                | "case_item"
                | "command_substitution"
        )
    }

    fn is_optional(&self, siblings: &Siblings, index: usize) -> bool {
        siblings.kind(index) == ";" && self.lists_statements(siblings)
    }

    fn highlight(&self, kind: &str) -> Option<&'static str> {
        match kind {
            "command_name" => Some("function"),
            "heredoc_body" => Some("string"),
            _ => None,
        }
    }
}
