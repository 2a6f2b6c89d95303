//! A record's anchors, and how its fields hold them.
//!
//! strauss-kb refuses a record with a key that it does not know in an entry of [`ANCHORS`], but keeps an
//! unknown key at the top. So what Fieldbook adds to an anchor is stored apart, under [`ANCHOR_DETAILS`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::Fields;
use super::cited::{Citation, LineRange};
use super::fields::AS_TYPED;

pub const ANCHORS: &str = "strauss_anchors";
/// Entries with a `file` and `symbol` of [`ANCHORS`]. Namesakes are matched in their order.
pub const ANCHOR_DETAILS: &str = "fieldbook_anchors";
/// The keys that are stored under [`ANCHOR_DETAILS`]. Typed into an entry of [`ANCHORS`], they count too.
pub const DETAIL_KEYS: &[&str] = &["line_range", "excerpt", "watch"];

/// How much of an excerpt stands in a label.
const LABEL_QUOTE_BYTES: usize = 40;
const NAME_KEYS: [&str; 2] = ["file", "symbol"];

/// A place in the code that a record is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    /// A file, folder or glob from the project's root.
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line_range: Option<LineRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// false: it applies there, and edits are no drift
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watch: Option<bool>,
    /// The lines that a record's file gives in place of a symbol.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub span: Option<LineRange>,
    /// Why it is not about this working tree, if it is not. The words complete "the anchor is about ...".
    #[serde(skip)]
    pub elsewhere: Option<&'static str>,
}

impl Anchor {
    /// One of [`AnchorEntries`], with the keys that later releases of strauss-kb write.
    fn read(entry: &Value) -> Option<Self> {
        let text = |key: &str| entry[key].as_str().filter(|text| !text.is_empty());
        let span = format!("{}-{}", entry["span"]["start"], entry["span"]["end"]).replace('"', "");
        let is_no = |word: &str| ["false", "no", "off"].iter().any(|no| no.eq_ignore_ascii_case(word));
        let watch = &entry["watch"];
        // YAML makes a number of `line_range: 7` and of `excerpt: 3.14`.
        let typed = |key: &str| match &entry[key] {
            Value::Number(number) => Some(number.to_string()),
            other => text(key).or(other[AS_TYPED].as_str()).map(str::to_owned),
        };
        Some(Self {
            file: entry["file"].as_str()?.into(),
            symbol: text("symbol").map(Into::into),
            line_range: typed("line_range").and_then(|lines| lines.parse().ok()),
            excerpt: typed("excerpt"),
            watch: (*watch == false || text("watch").or(watch[AS_TYPED].as_str()).is_some_and(is_no))
                .then_some(false),
            span: span.parse().ok().filter(|_| text("symbol").is_none()),
            elsewhere: match (text("repo"), text("side")) {
                (Some(_), _) => Some("the repository that its `repo` names"),
                (_, Some("old")) => Some("the code before a change (`side: old`)"),
                _ => None,
            },
        })
    }

    /// Whether an edit of its code is drift, as far as the anchor itself says.
    pub fn is_watched(&self) -> bool {
        self.watch != Some(false) && self.elsewhere.is_none()
    }

    /// Whether it means some lines, which may move, and not whatever has a name.
    pub fn has_lines(&self) -> bool {
        self.span.or(self.line_range).is_some() || self.excerpt.is_some()
    }

    pub fn citation(&self) -> Citation {
        let (symbol, excerpt) = (self.symbol.clone(), self.excerpt.clone());
        Citation { symbol, excerpt, line_range: self.line_range.or(self.span), ..Citation::of(&self.file) }
    }

    /// `file#symbol:lines "excerpt"`, with the parts that it has. Its baseline is stored under this.
    pub fn label(&self) -> String {
        let mut label = self.file.clone();
        label.extend(self.symbol.iter().map(|symbol| format!("#{symbol}")));
        label.extend(self.line_range.or(self.span).map(|lines| format!(":{lines}")));
        label.extend(self.excerpt.iter().map(|excerpt| {
            let quote = excerpt.split_whitespace().collect::<Vec<_>>().join(" ");
            match quote.split_at(quote.floor_char_boundary(LABEL_QUOTE_BYTES)) {
                (all, "") => format!(" \"{all}\""),
                (start, rest) => format!(" \"{start}…\" {:06x}", xxh3_64(rest.as_bytes()) >> 40),
            }
        }));
        label
    }
}

/// A record's anchors with every key that they have, ours and other tools'.
#[derive(Clone, Debug, PartialEq)]
pub struct AnchorEntries(pub Vec<Value>);

impl AnchorEntries {
    pub fn new(anchors: &[Anchor]) -> Self {
        Self(anchors.iter().map(|anchor| json!(anchor)).collect())
    }

    pub fn read(fields: &Fields) -> Self {
        let mut entries = fields.list(ANCHORS).to_vec();
        let mut details: Vec<&Value> = fields.list(ANCHOR_DETAILS).iter().collect();
        for entry in &mut entries {
            let Some(position) = details.iter().position(|detail| is_namesake(detail, entry)) else {
                continue;
            };
            let detail = details.remove(position);
            for (key, value) in DETAIL_KEYS.iter().filter_map(|key| Some((*key, detail.get(key)?))) {
                entry.as_object_mut().map(|entry| entry.entry(key).or_insert_with(|| value.clone()));
            }
        }
        Self(entries)
    }

    pub fn anchors(&self) -> Vec<Anchor> {
        self.0.iter().filter_map(Anchor::read).collect()
    }

    /// Changes the entries that are `old`, and keeps their other keys.
    pub fn repoint(&mut self, old: &Anchor, new: &Anchor) {
        let matching =
            self.0.iter_mut().filter(|entry| old != new && Anchor::read(entry).as_ref() == Some(old));
        for entry in matching.filter_map(Value::as_object_mut) {
            entry.insert("file".into(), json!(new.file));
            for (key, value) in [
                ("symbol", json!(new.symbol)),
                ("line_range", json!(new.line_range)),
                ("excerpt", json!(new.excerpt)),
            ] {
                if value.is_null() {
                    entry.shift_remove(key)
                } else {
                    entry.insert(key.into(), value)
                };
            }
            match new.span {
                Some(lines) => entry.insert("span".into(), json!({"start": lines.start, "end": lines.end})),
                None => old.span.and_then(|_| entry.shift_remove("span")),
            };
        }
    }

    /// The two fields that store them. One with nothing to hold is null.
    pub fn into_fields(self) -> Fields {
        let has_details = |entry: &&Value| DETAIL_KEYS.iter().any(|key| entry.get(key).is_some());
        let detailed: Vec<&Value> = self.0.iter().filter(has_details).collect();
        let detail = |entry: &Value| -> Value {
            let keys = NAME_KEYS.iter().chain(DETAIL_KEYS);
            keys.filter_map(|key| Some(((*key).to_owned(), entry.get(key)?.clone())))
                .collect::<Map<_, _>>()
                .into()
        };
        let listed = self.0.iter().filter(|entry| detailed.iter().any(|other| is_namesake(other, entry)));
        let (details, mut plain): (Vec<Value>, _) = (listed.map(detail).collect(), self.0);
        for entry in plain.iter_mut().filter_map(Value::as_object_mut) {
            entry.retain(|key, _| !DETAIL_KEYS.contains(&key.as_str()));
        }
        let field = |(key, list): (&str, Vec<Value>)| {
            (key.to_owned(), if list.is_empty() { Value::Null } else { list.into() })
        };
        [(ANCHORS, plain), (ANCHOR_DETAILS, details)].into_iter().map(field).collect()
    }
}

fn is_namesake(one: &Value, other: &Value) -> bool {
    NAME_KEYS.iter().all(|key| one[key] == other[key])
}
