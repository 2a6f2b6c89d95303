//! TOML.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Config, Defect, wrong_shape};

const BOM: &str = "\u{feff}";

pub struct Toml {
    document: DocumentMut,
    /// The editor drops a byte-order mark and carriage returns, so both are put back.
    bom: &'static str,
    is_crlf: bool,
}

impl Toml {
    pub fn parse(text: &str) -> Result<Self, Defect> {
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            format!("is not valid TOML: {} on line {line}", error.message().trim())
        })?;
        Ok(Self {
            document,
            bom: if text.starts_with(BOM) { BOM } else { "" },
            is_crlf: text.contains("\r\n"),
        })
    }

    fn table(&mut self, path: &[&str]) -> Option<&mut dyn TableLike> {
        let top: &mut dyn TableLike = self.document.as_table_mut();
        path.iter().try_fold(top, |table, key| table.get_mut(key)?.as_table_like_mut())
    }

    /// Comments above a table's header belong to whoever wrote them, not to the table.
    fn keep_comments_of(&mut self, removed: &Item) {
        let above = removed.as_table().and_then(|table| table.decor().prefix()?.as_str());
        if let Some(comments) = above.filter(|text| text.contains('#')) {
            let trailing = [self.document.trailing().as_str().unwrap_or_default(), comments].concat();
            self.document.set_trailing(trailing);
        }
    }
}

impl Config for Toml {
    fn value(&self) -> Value {
        to_json(self.document.as_item())
    }

    fn set(&mut self, path: &[&str], value: &Value) -> Result<(), Defect> {
        let Some((key, above)) = path.split_last() else { return Err(wrong_shape(path, "a key")) };
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for (depth, key) in above.iter().enumerate() {
            if !table.contains_key(key) {
                let mut headless = Table::new();
                headless.set_implicit(true);
                table.insert(key, Item::Table(headless));
            }
            let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
            table = inner.ok_or_else(|| wrong_shape(&path[..=depth], "a table"))?;
        }
        match (table.get_mut(key).and_then(Item::as_value_mut), from_json(value)) {
            (Some(old), Item::Value(mut new)) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            (_, new) => drop(table.insert(key, new)),
        }
        Ok(())
    }

    fn remove(&mut self, path: &[&str]) {
        let Some((key, above)) = path.split_last() else { return };
        let Some(table) = self.table(above) else { return };
        let Some(removed) = table.remove(key) else { return };
        if table.is_empty() {
            self.remove(above);
        }
        self.keep_comments_of(&removed);
    }

    fn text(&self) -> String {
        let text = self.document.to_string();
        match text.trim() {
            "" => String::new(),
            _ if self.is_crlf => [self.bom, &text.replace("\r\n", "\n").replace('\n', "\r\n")].concat(),
            _ => [self.bom, &text].concat(),
        }
    }
}

/// Tables, arrays and strings, which are all that a server entry holds; anything else reads as its text.
fn to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key, to_json(item))).collect();
    }
    match (item.as_array(), item.as_str()) {
        (Some(array), _) => array.iter().map(|value| to_json(&Item::Value(value.clone()))).collect(),
        (_, Some(text)) => text.into(),
        _ => item.to_string().trim().into(),
    }
}

fn from_json(value: &Value) -> Item {
    match value {
        Value::Object(entries) => Item::Table(entries.iter().map(|(key, v)| (key, from_json(v))).collect()),
        Value::Array(items) => {
            Item::Value(items.iter().filter_map(|item| from_json(item).into_value().ok()).collect())
        }
        Value::String(text) => toml_edit::value(text),
        other => toml_edit::value(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn removing_undoes_setting() {
        let texts = [
            "",
            "model = 'a' # why\n",
            "# top\r\n[servers.b]\r\nargs = [ 1,2 ]\r\n\r\n[other]\r\nx = 1\r\n# end\r\n",
            "servers.b.command = \"b\"\n",
        ];
        for text in texts {
            let mut file = Toml::parse(text).unwrap();
            file.set(&["servers", "x"], &json!({"args": ["a \"b\""]})).unwrap();
            let mut file = Toml::parse(&file.text()).unwrap();
            assert_eq!(file.value()["servers"]["x"]["args"][0], "a \"b\"");
            file.remove(&["servers", "x"]);
            assert_eq!(file.text(), text);
        }
    }

    #[test]
    fn an_inline_table_takes_an_entry() {
        let mut file = Toml::parse("servers = { b = { command = 'b' } }\n").unwrap();
        file.set(&["servers", "x"], &json!({"command": "x"})).unwrap();
        let servers = &Toml::parse(&file.text()).unwrap().value()["servers"];
        assert_eq!(servers, &json!({"b": {"command": "b"}, "x": {"command": "x"}}));
    }

    #[test]
    fn a_comment_above_a_removed_table_stays() {
        let mut file = Toml::parse("a = 1\n# b = 2\n[servers.x]\ncommand = 'x'\n").unwrap();
        file.remove(&["servers", "x"]);
        assert_eq!(file.text(), "a = 1\n# b = 2\n");
    }
}
