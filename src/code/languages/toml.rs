//! TOML, of which only the keys are read.

use toml_edit::{Document, Item, TableLike, Value as Toml};

use crate::code::syntax::keys::{LineIndex, Value};
use crate::model::cited::LineRange;

pub fn read(text: &str) -> Option<Value> {
    Some(table(Document::parse(text).ok()?.as_table(), None, &LineIndex::new(text)))
}

/// A table that only dotted keys or deeper headers imply has no lines but those of its members.
fn table(of: &dyn TableLike, lines: Option<LineRange>, index: &LineIndex) -> Value {
    let member = |(name, item): (&str, &Item)| {
        let lines = item.span().map(|span| index.lines(span));
        let value = match item {
            Item::Value(inner) => value(inner, index),
            Item::Table(inner) => table(inner, lines, index),
            Item::ArrayOfTables(tables) => {
                let items =
                    tables.iter().map(|one| table(one, one.span().map(|span| index.lines(span)), index));
                Value::list(items, lines?)
            }
            Item::None => return None,
        };
        Some((name.to_owned(), value))
    };
    let members: Vec<_> = of.iter().filter_map(member).collect();
    let lines = lines.or(members.first().map(|(_, first)| first.lines));
    Value::map("map", members, lines.unwrap_or(LineRange::new(1, 1)))
}

fn value(of: &Toml, index: &LineIndex) -> Value {
    let span = of.span().map(|span| index.lines(span));
    let lines = span.unwrap_or(LineRange::new(1, 1));
    let text = match of {
        Toml::Array(items) => return Value::list(items.iter().map(|item| value(item, index)), lines),
        Toml::InlineTable(inner) => return table(inner, span, index),
        Toml::String(text) => text.value().clone(),
        Toml::Integer(number) => number.value().to_string(),
        Toml::Float(number) => number.value().to_string(),
        Toml::Boolean(flag) => flag.value().to_string(),
        Toml::Datetime(time) => time.value().to_string(),
    };
    Value::scalar(of.type_name(), &text, lines)
}
