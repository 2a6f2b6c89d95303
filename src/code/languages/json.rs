//! JSON, which is parsed as JavaScript for its layout, and read again for its keys.

use std::borrow::Cow;

use jsonc_parser::common::Ranged;
use jsonc_parser::{ast, parse_to_ast};

use super::javascript::JAVASCRIPT;
use crate::code::syntax::keys::{LineIndex, Value};
use crate::code::syntax::language::{Language, Rules};
use crate::code::syntax::role::{Context, Role};

pub const JSON: Language =
    Language { name: "json", extensions: &["json"], family: "json", rules: &Json, ..JAVASCRIPT };

struct Json;

impl Rules for Json {
    fn role(&self, _: Context) -> Role {
        Role::Opaque
    }

    fn literals(&self) -> &'static [&'static str] {
        JAVASCRIPT.rules.literals()
    }

    fn has_definitions(&self) -> bool {
        false
    }

    fn spelling<'a>(&self, kind: &str, text: &'a str) -> Cow<'a, str> {
        if kind == "string" { text.into() } else { JAVASCRIPT.rules.spelling(kind, text) }
    }
}

/// Comments and trailing commas are allowed, as in `tsconfig.json`.
pub fn read(text: &str) -> Option<Value> {
    let root = parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value?;
    Some(value(&root, text, &LineIndex::new(text)))
}

fn value(node: &ast::Value, text: &str, index: &LineIndex) -> Value {
    let lines = index.lines(node.start()..node.end());
    match node {
        ast::Value::Object(object) => {
            let member = |pair: &ast::ObjectProp| {
                value(&pair.value, text, index)
                    .under(pair.name.as_str(), index.lines(pair.start()..pair.end()).start)
            };
            Value::map("map", object.properties.iter().map(member).collect(), lines)
        }
        ast::Value::Array(array) => {
            Value::list(array.elements.iter().map(|item| value(item, text, index)), lines)
        }
        ast::Value::StringLit(string) => Value::scalar("string", &string.value, lines),
        _ => Value::scalar("word", &text[node.start()..node.end()], lines),
    }
}
