//! JSON, which is parsed as JavaScript for its layout alone.

use std::borrow::Cow;

use super::javascript::JAVASCRIPT;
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
