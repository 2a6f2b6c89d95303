//! An item in few words, for an answer with a budget.

use schemars::JsonSchema;
use serde::Serialize;

use super::reader::Knowledge;
use crate::model::entities::{Claim, Finding, Subsystem, SurveyEntity, Term};
use crate::model::record::Standing;
use crate::model::served::Assessment;
use crate::model::vocabulary::{ClaimState, Disposition, EpistemicKind, ResolutionState, Severity};
use crate::model::{Id, Item, Result, Warning};

/// The longest text that is served whole, in characters. `get_survey` and `kb_show` have the rest.
const TEXT_CHARS: usize = 1000;

#[derive(Serialize, JsonSchema)]
pub struct Summary {
    #[serde(flatten)]
    pub content: Content,
    /// A text in it is shortened.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
    /// It was found by only some of the task's words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The pinned base that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Content {
    #[serde(rename_all = "camelCase")]
    Record {
        concept_id: String,
        title: Option<String>,
        description: Option<String>,
        /// Its materiality is `blocking`.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        blocking: bool,
        #[serde(flatten)]
        assessment: Assessment,
        /// A superseded record only points to its replacement.
        #[serde(skip_serializing_if = "Option::is_none")]
        body: Option<String>,
    },
    Claim {
        claim_id: Id<Claim>,
        statement: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        epistemic_kind: Option<EpistemicKind>,
        state: ClaimState,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        superseded_by: Vec<Id<Claim>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        closed_reason: Option<String>,
        challenges: usize,
        #[serde(flatten)]
        grounds: Grounds,
    },
    Finding {
        finding_id: Id<Finding>,
        #[serde(skip_serializing_if = "Option::is_none")]
        severity: Option<Severity>,
        symptom: String,
        root_cause: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        duplicate_of: Option<Id<Finding>>,
        resolution_state: ResolutionState,
        provisional: bool,
        challenges: usize,
        #[serde(flatten)]
        grounds: Grounds,
    },
    Term {
        term: Id<Term>,
        gloss: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        subsystem_ids: Vec<Id<Subsystem>>,
        #[serde(flatten)]
        grounds: Grounds,
    },
    Verdict {
        /// `<subsystem>:<concern>`
        id: String,
        classification: Option<Disposition>,
        rationale: String,
        #[serde(flatten)]
        grounds: Grounds,
    },
    Note {
        id: String,
        category: String,
        observation: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        location: Option<String>,
        /// What came of it.
        #[serde(skip_serializing_if = "Option::is_none")]
        follow_up: Option<String>,
        #[serde(flatten)]
        grounds: Grounds,
    },
    /// An item of any other kind.
    Other {
        id: String,
        title: String,
        #[serde(flatten)]
        grounds: Grounds,
    },
}

/// What a survey item rests on, and why it might be wrong.
#[derive(Serialize, JsonSchema)]
pub struct Grounds {
    /// Where the cited code is now.
    pub at: Vec<String>,
    pub warnings: Vec<Warning>,
}

impl Summary {
    pub fn warnings_mut(&mut self) -> &mut [Warning] {
        match &mut self.content {
            Content::Record { assessment, .. } => &mut assessment.warnings,
            Content::Claim { grounds, .. }
            | Content::Finding { grounds, .. }
            | Content::Term { grounds, .. }
            | Content::Verdict { grounds, .. }
            | Content::Note { grounds, .. }
            | Content::Other { grounds, .. } => &mut grounds.warnings,
        }
    }
}

impl Knowledge<'_> {
    pub fn summary(&self, item: &Item) -> Result<Summary> {
        let mut cut = false;
        let mut short = |text: &str| match text.char_indices().nth(TEXT_CHARS) {
            Some((end, _)) => {
                cut = true;
                format!("{}…", &text[..end])
            }
            None => text.to_owned(),
        };
        let content = match item {
            Item::Record(record) => Content::Record {
                concept_id: record.id.clone(),
                title: record.title().map(&mut short),
                description: record.description().map(&mut short),
                blocking: record.is_blocking(),
                assessment: self.assess(record)?,
                body: (record.standing() != Standing::Superseded).then(|| short(record.body())),
            },
            Item::Survey(SurveyEntity::Claim(claim), _) => Content::Claim {
                claim_id: claim.id.clone(),
                statement: short(&claim.statement),
                epistemic_kind: claim.epistemic_kind,
                state: claim.state,
                superseded_by: claim.superseded_by.clone(),
                closed_reason: claim.closed_reason.as_deref().map(&mut short),
                challenges: claim.challenges.len(),
                grounds: self.grounds(item)?,
            },
            Item::Survey(SurveyEntity::Finding(finding), _) => Content::Finding {
                finding_id: finding.id.clone(),
                severity: finding.severity,
                symptom: short(&finding.symptom),
                root_cause: short(&finding.root_cause),
                duplicate_of: finding.duplicate_of.clone(),
                resolution_state: finding.state,
                provisional: self.base.store().is_provisional(finding)?,
                challenges: finding.challenges.len(),
                grounds: self.grounds(item)?,
            },
            Item::Survey(SurveyEntity::Term(term), _) => Content::Term {
                term: term.id.clone(),
                gloss: short(&term.gloss),
                subsystem_ids: term.subsystem_ids.clone(),
                grounds: self.grounds(item)?,
            },
            Item::Survey(SurveyEntity::Disposition(verdict), _) => Content::Verdict {
                id: item.id().to_owned(),
                classification: verdict.classification,
                rationale: short(verdict.rationale.as_deref().unwrap_or_default()),
                grounds: self.grounds(item)?,
            },
            Item::Survey(SurveyEntity::Note(note), _) => Content::Note {
                id: item.id().to_owned(),
                category: short(&note.category),
                observation: short(&note.observation),
                location: note.location.clone(),
                follow_up: note.follow_up.as_deref().map(&mut short),
                grounds: self.grounds(item)?,
            },
            Item::Survey(..) => Content::Other {
                id: item.id().to_owned(),
                title: short(item.title()),
                grounds: self.grounds(item)?,
            },
        };
        Ok(Summary { content, cut, partial: false, base: self.name.map(str::to_owned) })
    }

    fn grounds(&self, item: &Item) -> Result<Grounds> {
        let mut at = Vec::new();
        for citation in self.citations(item)? {
            let place = citation.drift.location.as_ref().map(ToString::to_string);
            at.extend(place.filter(|place| !at.contains(place)));
        }
        Ok(Grounds { at, warnings: self.warnings(item)? })
    }
}
