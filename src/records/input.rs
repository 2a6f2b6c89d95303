//! What a caller gives to write a record, and the frontmatter that it stands for.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::Snapshot;
use crate::format::record_body::Footnote;
use crate::model::anchor::AnchorEntries;
use crate::model::check::{CHECKS, Check};
use crate::model::link::Link;
use crate::model::record::{
    ASSUMPTION, Anchor, Confidence, LINKS, Materiality, RecordType, SUPERSEDES, Status, WOULD_SUPERSEDE,
};
use crate::model::{Error, Fields, Result, ids, suggest, time};

/// Text by heading.
pub type Sections = BTreeMap<String, String>;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordInput {
    /// kebab-case; the id is <type>.<slug>.
    pub slug: String,
    pub title: String,
    /// What goes wrong if this is not known.
    pub why: String,
    /// Text by heading; kb_types lists the headings.
    #[serde(default)]
    pub sections: Sections,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DecisionInput {
    /// kebab-case; the id is decision.<slug>.
    pub slug: String,
    /// What was chosen.
    pub title: String,
    pub why: String,
    /// The option that lost, and why.
    pub alternative: Option<String>,
    pub impact: Option<String>,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Details {
    pub anchors: Option<Vec<Anchor>>,
    /// Counts that must hold, now and later.
    pub checks: Option<Vec<Check>>,
    pub sources: Option<Vec<Source>>,
    pub tags: Option<Vec<String>>,
    /// Ways to confirm it; never run.
    pub verify: Option<Vec<String>>,
    pub assumption: Option<bool>,
    /// YYYY-MM-DD
    pub stale_after: Option<String>,
    #[serde(rename = "relatedConceptIds")]
    pub related: Option<Vec<String>>,
    pub links: Option<Vec<Link>>,
    pub supersedes: Option<Vec<String>>,
    pub materiality: Option<Materiality>,
    pub confidence: Option<Confidence>,
    pub owner: Option<String>,
    /// The part of `supersedes` that [`Details::defer_supersession`] took out of it.
    #[serde(skip)]
    pub would_supersede: Option<Vec<String>>,
    /// `supersedes` then waits until it is accepted.
    pub status: Option<Undecided>,
}

// The statuses that a write may choose. A doc comment would lengthen the tool list.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Undecided {
    Proposed,
    Draft,
}

impl From<Undecided> for Status {
    fn from(status: Undecided) -> Self {
        match status {
            Undecided::Proposed => Self::Proposed,
            Undecided::Draft => Self::Draft,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub id: String,
    pub resource: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_modified: Option<String>,
}

impl From<DecisionInput> for RecordInput {
    fn from(DecisionInput { slug, title, why, alternative, impact, details }: DecisionInput) -> Self {
        let sections = decision_sections([Some(title.clone()), Some(why.clone()), alternative, impact]);
        Self { slug, title, why, sections, details }
    }
}

/// The given ones of a decision's four sections, in the type's order.
pub fn decision_sections(texts: [Option<String>; 4]) -> Sections {
    let headed = RecordType::Decision.sections().iter().zip(texts);
    headed.filter_map(|(heading, text)| Some(((*heading).to_owned(), text?))).collect()
}

/// Refuses text that says nothing, and gives it without the space around it.
pub fn required<'a>(key: &str, text: &'a str) -> Result<&'a str> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Error::invalid(format!("`{key}` is empty"), format!("Give `{key}` some text.")))
}

/// The heading among `allowed` that `typed` names, in any letter case.
pub fn heading<'a>(typed: &str, type_name: &str, allowed: &[&'a str]) -> Result<&'a str> {
    allowed.iter().copied().find(|heading| heading.eq_ignore_ascii_case(typed.trim())).ok_or_else(|| {
        let hint = suggest(typed, allowed.iter().copied(), &format!("It has {}.", allowed.join("; ")));
        Error::invalid(format!("a record of type {type_name} has no section {typed:?}"), hint)
    })
}

impl Source {
    pub fn footnote(&self) -> Footnote<'_> {
        let title = self.title.as_deref().filter(|title| !title.trim().is_empty());
        Footnote { id: &self.id, text: title.unwrap_or(&self.resource) }
    }

    fn check(&self) -> Result<()> {
        required("sources.resource", &self.resource)?;
        if required("sources.id", &self.id)?.contains(|c: char| c.is_control() || "[]".contains(c)) {
            let message = format!("the source id {:?} cannot label a footnote", self.id);
            return Err(Error::invalid(message, "Leave out brackets and line breaks."));
        }
        let is_impossible = |date: &&str| time::parse(date).is_none();
        self.last_modified
            .as_deref()
            .filter(is_impossible)
            .map_or(Ok(()), |d| Err(no_date("last_modified", d)))
    }
}

impl Details {
    /// Refuses what cannot be right or fails its checks, drops repeats, and spells anchors from the workspace's root. `id` is
    /// the record that they are for.
    pub fn checked(mut self, id: &str, base: &Snapshot) -> Result<Self> {
        if let Some(date) = self.stale_after.as_deref().filter(|date| !time::is_date(date)) {
            return Err(no_date("stale_after", date));
        }
        self.sources.iter().flatten().try_for_each(Source::check)?;
        if let Some(id) = self.named_ids().find(|id| !ids::is_record_id(id)) {
            let hint = "An id is the name of a record's file without `.md`, such as decision.use-sqlite.";
            return Err(Error::invalid(format!("{id:?} cannot be the id of a record"), hint));
        }
        for anchor in self.anchors.iter_mut().flatten() {
            let file = required("anchors.file", &anchor.file)?;
            let contained = base.workspace().contain(file).ok().filter(|path| !path.is_empty());
            anchor.file = contained.unwrap_or_else(|| file.to_owned());
            anchor.symbol.take_if(|symbol| symbol.trim().is_empty());
            anchor.excerpt.take_if(|excerpt| excerpt.trim().is_empty());
            anchor.watch.take_if(|watch| *watch);
            if anchor.has_lines() && base.workspace().is_scope(anchor) {
                return Err(Error::invalid(
                    format!(
                        "the anchor on {} watches no code, so it takes no `line_range` or `excerpt`",
                        anchor.file
                    ),
                    "Anchor one file and leave `watch` out, or leave those keys out.",
                ));
            }
        }
        self.anchors.iter_mut().for_each(drop_repeats);
        if let Some(Link { rel, .. }) = self.links.iter().flatten().find(|link| link.target == id) {
            let message = format!("{id} cannot link to itself ({rel})");
            return Err(Error::invalid(
                message,
                "Name another record as the `target`, or leave the link out.",
            ));
        }
        self.links.iter_mut().for_each(drop_repeats);
        self.tags.iter_mut().flatten().for_each(|tag| *tag = tag.trim().to_owned());
        for list in [&mut self.tags, &mut self.verify, &mut self.related, &mut self.supersedes] {
            list.iter_mut().for_each(|list| list.retain(|text| !text.trim().is_empty()));
            list.iter_mut().for_each(drop_repeats);
        }
        self.checks.iter_mut().for_each(drop_repeats);
        base.checker().require(self.checks.as_deref().unwrap_or_default())?;
        Ok(self)
    }

    /// Moves the ids for which `must_wait` holds from `supersedes` to `would_supersede`.
    pub fn defer_supersession(&mut self, must_wait: impl Fn(&String) -> bool) {
        self.would_supersede =
            self.supersedes.as_mut().map(|ids| ids.extract_if(.., |id| must_wait(id)).collect());
    }

    /// The records that these details refer to.
    pub fn named_ids(&self) -> impl Iterator<Item = &String> {
        self.supersedes
            .iter()
            .chain(&self.would_supersede)
            .chain(&self.related)
            .flatten()
            .chain(self.links.iter().flatten().map(|link| &link.target))
    }

    /// The frontmatter for the keys that were given. An empty list or `false` gives null: no key.
    pub fn frontmatter(&self) -> Fields {
        let mut fields = Fields::default();
        fields.put("tags", &self.tags);
        fields.put("sources", &self.sources);
        fields.put("stale_after", &self.stale_after);
        fields.extend(self.anchors.iter().flat_map(|anchors| AnchorEntries::new(anchors).into_fields()));
        fields.put(CHECKS, &self.checks);
        fields.put("strauss_verify", &self.verify);
        fields.put(LINKS, &self.links);
        fields.put(SUPERSEDES, &self.supersedes);
        fields.put(WOULD_SUPERSEDE, &self.would_supersede);
        fields.put("strauss_materiality", self.materiality);
        fields.put("strauss_confidence", self.confidence);
        fields.put("strauss_owner", &self.owner);
        fields.put(ASSUMPTION, self.assumption);
        let says_nothing =
            |value: &&mut Value| **value == false || value.as_array().is_some_and(Vec::is_empty);
        fields.values_mut().filter(says_nothing).for_each(|value| *value = Value::Null);
        fields
    }
}

fn no_date(key: &str, date: &str) -> Error {
    Error::invalid(format!("`{key}` is {date:?}, which is no date"), "Give a real day as YYYY-MM-DD.")
}

fn drop_repeats<T: Ord + Clone>(list: &mut Vec<T>) {
    let mut seen = std::collections::BTreeSet::new();
    list.retain(|item| seen.insert(item.clone()));
}
