//! The records' part of `doctor`: what has aged, and what has come loose. None of it is damage.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::chains::Chains;
use super::validate;
use crate::base::Snapshot;
use crate::model::ordered::Ordered;
use crate::model::record::{Status, Summary};
use crate::model::{Kind, Result, offenders, time};
use crate::store::{RecordFilter, Ref, RefKind, Store};

const EXPIRED: &str = "expired";

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Thresholds {
    pub expiring_days: u32,
    pub unverified_days: u32,
    pub aging_days: u32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { expiring_days: 30, unverified_days: 90, aging_days: 90 }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CheckupGroup")]
pub struct Group {
    pub check: &'static str,
    pub headline: &'static str,
    pub count: usize,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CheckupFinding")]
pub struct Finding {
    pub concept_id: String,
    pub title: Option<String>,
    pub status: Status,
    pub note: String,
}

/// What the seven checks found in one base.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Checkup {
    pub bundle_path: String,
    checked_at: String,
    pub record_count: usize,
    thresholds: Thresholds,
    /// The number of findings, by check.
    counts: Ordered<usize>,
    pub groups: Vec<Group>,
    pub finding_count: usize,
}

impl Checkup {
    pub fn of(base: &Snapshot, thresholds: Thresholds) -> Result<Self> {
        let now = base.now();
        let groups = groups(base.store(), now, thresholds)?;
        Ok(Self {
            bundle_path: base.dir().to_string_lossy().into_owned(),
            checked_at: time::format(now),
            record_count: base.store().total(Kind::Record)?,
            thresholds,
            counts: Ordered(groups.iter().map(|group| (group.check, group.count)).collect()),
            finding_count: groups.iter().map(|group| group.count).sum(),
            groups,
        })
    }

    pub fn has_expired(&self) -> bool {
        self.groups.iter().any(|group| group.check == EXPIRED && group.count > 0)
    }
}

/// All seven groups, whether or not they found anything, each by id.
fn groups(store: &Store, now: Timestamp, limits: Thresholds) -> Result<Vec<Group>> {
    let summaries = store.summaries(RecordFilter::default())?;
    let by_id: HashMap<&str, &Summary> = summaries.iter().map(|one| (one.id.as_str(), one)).collect();
    let links = store.refs(RefKind::Link)?;
    let live = |note: &dyn Fn(&Summary) -> Option<String>| -> Vec<(String, String)> {
        let live = summaries.iter().filter(|one| one.status.standing().is_live());
        live.filter_map(|one| note(one).map(|note| (one.id.clone(), note))).collect()
    };
    let group = |check, headline, mut notes: Vec<(String, String)>| {
        notes.sort_by(|a, b| a.0.cmp(&b.0));
        let finding = |(concept_id, note): (String, String)| {
            let Summary { title, status, .. } = by_id.get(concept_id.as_str())?;
            Some(Finding { concept_id, title: title.clone(), status: *status, note })
        };
        let findings: Vec<Finding> = notes.into_iter().filter_map(finding).collect();
        Group { check, headline, count: findings.len(), findings }
    };
    let broken = validate::supersession_problems(store, &summaries)?;
    Ok(vec![
        group(EXPIRED, "past their stale_after date", live(&|one| expired(one, now))),
        group(
            "expiring",
            "close to their stale_after date",
            live(&|one| expiring(one, now, limits.expiring_days)),
        ),
        group(
            "unverified",
            "old, and never verified",
            live(&|one| unverified(one, now, limits.unverified_days)),
        ),
        group("aging", "open or proposed for a long time", live(&|one| aging(one, now, limits.aging_days))),
        group("orphaned", "no anchor, and nothing links to them", orphaned(store, &summaries, &links)?),
        group(
            "broken-supersession",
            "their pointers and statuses disagree",
            broken.into_iter().map(|problem| (problem.concept_id, problem.note)).collect(),
        ),
        group(
            "superseded-but-cited",
            "they link to a superseded record",
            citing_superseded(store, &by_id, &links)?,
        ),
    ])
}

fn expired(record: &Summary, now: Timestamp) -> Option<String> {
    let date = record.stale_after.as_deref().filter(|date| time::has_passed(date, now))?;
    Some(format!("stale since {date}, {} ago", days(time::days_between(time::parse(date)?, now))))
}

fn expiring(record: &Summary, now: Timestamp, within: u32) -> Option<String> {
    let date = record.stale_after.as_deref().filter(|date| !time::has_passed(date, now))?;
    let left = time::days_between(now, time::parse(date)?);
    (left <= within.into()).then(|| format!("goes stale after {date}, in {}", days(left)))
}

fn unverified(record: &Summary, now: Timestamp, after: u32) -> Option<String> {
    let age = age_beyond(record, now, after).filter(|_| !record.is_verified)?;
    Some(format!("written {} ago, and never verified", days(age)))
}

fn aging(record: &Summary, now: Timestamp, after: u32) -> Option<String> {
    let is_waiting = matches!(record.status, Status::Open | Status::Proposed);
    let age = age_beyond(record, now, after).filter(|_| is_waiting)?;
    Some(format!("written {} ago, and still {}", days(age), record.status))
}

/// A record's age in days, if it is older than `limit` days. One without a date has no age.
fn age_beyond(record: &Summary, now: Timestamp, limit: u32) -> Option<i64> {
    let written = time::parse(record.generated_at.as_deref()?)?;
    let is_older = now.duration_since(written).as_millis() > i128::from(limit) * 86_400_000;
    is_older.then(|| time::days_between(written, now))
}

fn days(count: i64) -> String {
    format!("{count} day{}", if count == 1 { "" } else { "s" })
}

fn orphaned(store: &Store, summaries: &[Summary], links: &[Ref]) -> Result<Vec<(String, String)>> {
    // A record with an anchor or a check is served with its code, and needs no link to be found.
    let (anchors, scopes) = (store.refs(RefKind::Anchor)?, store.scopes()?);
    let checked = scopes.iter().filter(|scope| scope.key.kind == Kind::Record).map(|scope| &scope.key.id);
    let targets = links.iter().filter(|link| link.from != link.target).map(|link| &link.target);
    let reached: HashSet<&String> =
        targets.chain(anchors.iter().map(|anchor| &anchor.from)).chain(checked).collect();
    let mut notes = Vec::new();
    for Summary { id, .. } in summaries.iter().filter(|one| !reached.contains(&one.id)) {
        if !store.successors(id)?.iter().any(|(_, exists)| *exists) {
            notes.push((id.clone(), "no record links to it or replaces it".to_owned()));
        }
    }
    Ok(notes)
}

/// Named by the record that holds the link, since that is the one to edit.
fn citing_superseded(
    store: &Store,
    by_id: &HashMap<&str, &Summary>,
    links: &[Ref],
) -> Result<Vec<(String, String)>> {
    let (chains, mut notes) = (Chains::new(store), Vec::new());
    let status = |id: &String| by_id.get(id.as_str()).map(|summary| summary.status);
    for Ref { from, target, .. } in
        links.iter().filter(|link| status(&link.target) == Some(Status::Superseded))
    {
        let ends = chains.ends(target)?;
        let replaces =
            ends.heads.contains(from) || store.successors(target)?.iter().any(|(id, _)| id == from);
        if !replaces && status(from).is_some_and(|status| status.standing().is_live()) {
            let heads: Vec<&String> = ends.heads.iter().collect();
            let by = if heads.is_empty() { String::new() } else { format!(" by {}", offenders(&heads)) };
            notes.push((from.clone(), format!("it links to {target}, which is superseded{by}")));
        }
    }
    Ok(notes)
}
