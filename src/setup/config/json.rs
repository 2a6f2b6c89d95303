//! JSON with comments and trailing commas.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::{Config, Defect, wrong_shape};

const BOM: &str = "\u{feff}";

/// What the hosts themselves accept. Anything looser would be edited here and still fail there.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Json {
    root: CstRootNode,
    bom: &'static str,
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, Defect> {
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let root = CstRootNode::parse(&text[bom.len()..], &DIALECT)
            .map_err(|error| format!("is not valid JSON: {error}"))?;
        if root.value().is_some_and(|value| value.as_object().is_none()) {
            return Err(wrong_shape(&[], "an object"));
        }
        Ok(Self { root, bom })
    }

    /// Appends to the array at `path`, making it if need be.
    pub fn push(&mut self, path: &[&str], value: &Value) -> Result<(), Defect> {
        let (parent, key) = self.parent(path)?;
        let array = parent.array_value_or_create(key).ok_or_else(|| wrong_shape(path, "an array"))?;
        array.append(input(value));
        Ok(())
    }

    /// Gives a new value to a key that the object at `path` has. The path may lead through arrays.
    pub fn replace(&mut self, path: &[&str], key: &str, value: &Value) {
        if let Some(property) = self.find(path).and_then(|(_, object)| object.as_object()?.get(key)) {
            property.set_value(input(value));
        }
    }

    fn parent<'p>(&self, path: &[&'p str]) -> Result<(CstObject, &'p str), Defect> {
        let mut object = self.root.object_value_or_set();
        for (depth, key) in path.iter().enumerate() {
            // Readers take the last of two equal keys, and an edit would go to the first.
            let is_key = |name: Option<String>| name.as_deref() == Some(key);
            if object.properties().iter().filter(|found| is_key(found.decoded_name())).count() > 1 {
                return Err(format!("has the key `{}` twice", path[..=depth].join(".")));
            }
            if depth + 1 == path.len() {
                return Ok((object, key));
            }
            object = object
                .object_value_or_create(key)
                .ok_or_else(|| wrong_shape(&path[..=depth], "an object"))?;
        }
        Err(wrong_shape(path, "a key"))
    }

    /// The property or element at `path`, and its value.
    fn find(&self, path: &[&str]) -> Option<(CstNode, CstNode)> {
        let top = self.root.value()?;
        path.iter().try_fold((top.clone(), top), |(_, value), key| match value.as_array() {
            Some(array) => array.elements().get(key.parse::<usize>().ok()?).map(|e| (e.clone(), e.clone())),
            None => {
                let property = value.as_object()?.get(key)?;
                Some((property.clone().into(), property.value()?))
            }
        })
    }
}

impl Config for Json {
    fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    fn set(&mut self, path: &[&str], value: &Value) -> Result<(), Defect> {
        let (parent, key) = self.parent(path)?;
        match parent.get(key) {
            Some(property) => property.set_value(input(value)),
            None => drop(parent.append(key, input(value))),
        }
        Ok(())
    }

    fn remove(&mut self, path: &[&str]) {
        let (Some((_, above)), Some((member, _))) = (path.split_last(), self.find(path)) else { return };
        member.remove();
        if self.find(above).is_some_and(|(_, container)| is_blank(&container.to_string())) {
            self.remove(above);
        }
    }

    fn text(&self) -> String {
        let text = self.root.to_string();
        if is_blank(&text) { String::new() } else { [self.bom, &text].concat() }
    }
}

/// Whether `text` is an empty container that holds no comment either.
fn is_blank(text: &str) -> bool {
    matches!(text.split_whitespace().collect::<String>().as_str(), "" | "{}" | "[]")
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(entries) => {
            CstInputValue::Object(entries.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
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
            "{\n  \"a\": 1\n}",
            "\u{feff}{\r\n\t// note\r\n\t\"servers\": {\r\n\t\t\"b\": {}, // ours\r\n\t},\r\n}\r\n",
            "{\n    \"servers\": {\n        \"b\": [1,2] // why\n    },\n    \"z\": 1.10\n}\n",
            "{\n  \"servers\": {\n    // none yet\n  }\n}\n",
        ];
        for text in texts {
            let mut file = Json::parse(text).unwrap();
            file.set(&["servers", "x"], &json!({"args": ["a \"b\""]})).unwrap();
            let mut file = Json::parse(&file.text()).unwrap();
            assert_eq!(file.value()["servers"]["x"]["args"][0], "a \"b\"");
            file.remove(&["servers", "x"]);
            assert_eq!(file.text(), text);
        }
    }

    #[test]
    fn what_a_host_would_misread_is_refused() {
        let defect =
            |text| Json::parse(text).and_then(|mut file| file.set(&["a", "b"], &json!(1))).unwrap_err();
        assert!(defect("{\"a\": 1\n\"b\": 2}").contains("line 1"));
        assert_eq!(defect("[]"), "does not hold an object");
        assert_eq!(defect("{\"a\": []}"), "has something other than an object under `a`");
        assert_eq!(defect("{\"a\": {}, \"a\": {}}"), "has the key `a` twice");
    }
}
