//! One step for each piece of code that has changed, with all the items that rest on it.

use std::collections::BTreeMap;

use serde_json::json;

use super::drifted::{self, Drifted};
use super::scope::Scope;
use crate::code::Workspace;
use crate::knowledge::code_groups::code_groups;
use crate::knowledge::reader::JudgedCitation;
use crate::model::cited::{Drift, Location};
use crate::model::entities::SurveyEntity;
use crate::model::{Item, Kind, Result, offenders};
use crate::survey::next_step::{ChangedCode, NextStep, StepItem};

/// Code that more items rest on has several steps, so that each fits a reply.
const MOST_ITEMS: usize = 20;

/// Past this many bytes of diffs, a step names its other changes without theirs.
const DIFF_BYTES: usize = 6000;

/// An item with those of its citations that one step settles.
struct Member<'a> {
    item: &'a Item,
    citations: Vec<&'a JudgedCitation>,
}

/// The code with the most important item comes first.
pub fn steps(scope: &Scope) -> Result<Vec<NextStep>> {
    let all = drifted::find(scope)?;
    let step = |members: &[Member]| step(scope.knowledge.base.workspace(), members);
    Ok(by_code(&all).iter().flat_map(|group| group.chunks(MOST_ITEMS)).map(step).collect())
}

fn by_code(all: &[Drifted]) -> Vec<Vec<Member<'_>>> {
    let citations = all.iter().flat_map(|drifted| &drifted.citations);
    let places: Vec<_> = citations.map(|one| (place(one), one.drift.location.is_none())).collect();
    let mut numbers = code_groups(places.iter().map(|(place, is_lost)| (place, *is_lost))).into_iter();
    let (mut groups, mut positions) = (Vec::<Vec<Member>>::new(), BTreeMap::new());
    for Drifted { item, citations } in all {
        let mut own: BTreeMap<usize, Vec<&JudgedCitation>> = BTreeMap::new();
        for (citation, number) in citations.iter().zip(numbers.by_ref()) {
            // `reanchor` takes all of a record's anchors at once, so one step has to show them all.
            let first = own.keys().next().copied().filter(|_| item.kind() == Kind::Record);
            own.entry(first.unwrap_or(number)).or_default().push(citation);
        }
        for (number, citations) in own {
            let position = *positions.entry(number).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(Member { item, citations });
        }
    }
    groups
}

/// An anchor without a baseline is known by its label alone.
fn place(citation: &JudgedCitation) -> Location {
    citation.place().unwrap_or_else(|| Location { file_path: citation.label.clone(), line_range: None })
}

fn step(workspace: &Workspace, members: &[Member]) -> NextStep {
    let (items, code) =
        (Vec::from_iter(members.iter().map(Member::as_step_item)), changed_code(workspace, members));
    let mut ids: Vec<&String> = Vec::new();
    for id in items.iter().flat_map(|item| &item.ids) {
        ids.extend((!ids.contains(&id)).then_some(id));
    }
    let keys: Vec<String> = members.iter().map(|member| member.item.key().to_string()).collect();
    let changes: Vec<String> = code.iter().map(|one| format!("{} is {}", one.location, one.drift)).collect();
    let otherwise = match members {
        [only] => remedy(only.item),
        _ => "leave that item's `ids` out, and do what its `otherwise` says",
    };
    let reason = format!(
        "the code under {} has drifted ({}): read it, and make this call if the knowledge still holds \
         (with a `citation` if the code is gone or ambiguous); otherwise {otherwise}",
        keys.join(", "),
        offenders(&changes),
    );
    let call = json!({"ids": ids, "note": "<why it still holds>"});
    let mut owners = members.iter().filter_map(|member| member.item.subsystem_id());
    let owner = owners.next().filter(|first| owners.all(|other| other == *first));
    NextStep { items, code, ..NextStep::new("drifted", reason, "reanchor", call).of(owner) }
}

/// Each distinct change once.
fn changed_code(workspace: &Workspace, members: &[Member]) -> Vec<ChangedCode> {
    let (mut seen, mut code, mut room) = (Vec::<(Location, &Drift)>::new(), Vec::new(), DIFF_BYTES);
    for citation in members.iter().flat_map(|member| &member.citations) {
        let change = (place(citation), &citation.drift);
        if seen.contains(&change) {
            continue;
        }
        let diff = citation.cited.as_ref().and_then(|cited| workspace.diff_to_settle(cited, &citation.drift));
        let diff = diff.filter(|diff| diff.len() <= room);
        room -= diff.as_ref().map_or(0, String::len);
        code.push(ChangedCode {
            location: change.0.clone(),
            drift: citation.drift.state,
            changed_in: None,
            diff,
            reason: citation.drift.reason.clone(),
            judged: citation.cited.clone().map(|cited| Box::new((cited, citation.drift.clone()))),
        });
        seen.push(change);
    }
    code
}

impl Member<'_> {
    fn as_step_item(&self) -> StepItem {
        let ids = match self.item {
            Item::Record(record) => vec![record.id.clone()],
            Item::Survey(..) => self.citations.iter().map(|citation| citation.label.clone()).collect(),
        };
        StepItem { ids, otherwise: Some(remedy(self.item)), ..StepItem::of(self.item) }
    }
}

/// What to do with an item that no longer holds.
fn remedy(item: &Item) -> &'static str {
    let Item::Survey(entity, _) = item else { return "write a record that supersedes it" };
    match entity {
        SurveyEntity::Claim(_) => "call `supersede_claim` or `invalidate_claim`",
        SurveyEntity::Finding(finding) if finding.state.is_fixed() => {
            "reopen it with `update_finding_status`"
        }
        SurveyEntity::Finding(_) => "call `update_finding_status` with `fixed` or `ruled-out`",
        SurveyEntity::Disposition(_) => "call `set_disposition` again",
        SurveyEntity::Term(_) => "call `define_term` with new evidence",
        _ => "call `resolve_field_note`",
    }
}
