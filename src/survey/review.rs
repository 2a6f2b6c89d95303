//! What a diff touches, puts in doubt and adds.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::Evidence;
use crate::base::Base;
use crate::code::{Cited, Drift, Location, Workspace, baselines_of};
use crate::git::Git;
use crate::model::review::{FailOn, Knowledge, Review, Reviewed};
use crate::model::{Code, Error, Key, Kind, Result};

/// The kinds whose new members a review lists, each with the field that says most about one.
const TITLES: [(Kind, &str); 9] = [
    (Kind::Finding, "symptom"),
    (Kind::Claim, "statement"),
    (Kind::Record, "title"),
    (Kind::Disposition, "rationale"),
    (Kind::Term, "gloss"),
    (Kind::Note, "observation"),
    (Kind::Subsystem, "name"),
    (Kind::Seam, "shared_object"),
    (Kind::Contradiction, "conflict_type"),
];

/// Reviews `A...B` from its merge base, or else the uncommitted changes.
pub fn review(base: &Base, range: Option<&str>, fail_on: &[FailOn]) -> Result<Review> {
    let git = base.workspace().git().ok_or_else(|| {
        let fact =
            format!("{} is in no git repository, so there is no diff", base.workspace().root().display());
        Error::new(Code::NoRepository, fact, "`get_next_steps` lists all that has drifted.")
    })?;
    let head = git.head()?;
    let (from, to) = match range.map(str::trim).filter(|range| !range.is_empty()) {
        Some(range) => ends(git, range).map(|(from, to)| (Some(from), Some(to)))?,
        None => (head.clone(), None),
    };
    // Another branch is reviewed with its own knowledge; this one with what is not yet committed too.
    let folder = base.workspace().base_path().filter(|_| !base.location().is_independent());
    let other = match to.as_ref().filter(|_| to != head).zip(folder) {
        Some((to, folder)) if !git.tree(to, folder)?.is_empty() => Some(base.as_of(to)?),
        _ => None,
    };
    let knowledge = other.as_ref().unwrap_or(base);

    let pinned = to.as_ref().map(|to| base.workspace().at(Some(to)));
    let after = pinned.as_ref().unwrap_or(base.workspace());
    let before = from.as_ref().map(|from| base.workspace().at(Some(from)));
    let paths = match &from {
        Some(from) => git.paths_changed(from, to.as_deref())?,
        None => git.files()?,
    };
    let (own, mut code): (Vec<String>, Vec<String>) =
        paths.into_iter().partition(|path| after.is_private(path));
    if let Some(before) = before.as_ref().filter(|_| to.is_none()) {
        code.retain(|path| before.blob_id(path).ok() != after.blob_id(path).ok());
    }
    let earlier = from
        .as_ref()
        .filter(|_| !own.is_empty() && folder.is_some())
        .map(|from| base.as_of(from))
        .transpose()?;
    let added = if earlier.is_some() || from.is_none() {
        added(knowledge, earlier.as_ref())?
    } else {
        BTreeSet::new()
    };

    let diff = Diff { knowledge, before: before.as_ref(), after, changed: code.into_iter().collect(), added };
    let mut review = Review { from, to, ..diff.review()? };
    review.failed = fail_on.iter().copied().filter(|condition| review.meets(*condition)).collect();
    Ok(review)
}

/// The commits that a range is compared between. `A` is `A...HEAD`, and `A..B` takes `A` as it is.
fn ends(git: &Git, range: &str) -> Result<(String, String)> {
    let resolve = |end: &str| git.resolve_commit(if end.is_empty() { "HEAD" } else { end });
    if let Some((from, to)) = range.split_once("..").filter(|_| !range.contains("...")) {
        return Ok((resolve(from)?, resolve(to)?));
    }
    let (from, to) = range.split_once("...").unwrap_or((range, ""));
    let (from, to) = (resolve(from)?, resolve(to)?);
    Ok((git.merge_base(&from, &to)?, to))
}

fn added(now: &Base, earlier: Option<&Base>) -> Result<BTreeSet<Key>> {
    let mut added = BTreeSet::new();
    for (kind, _) in TITLES {
        let known = earlier.map(|earlier| earlier.store().ids(kind)).transpose()?.unwrap_or_default();
        let known: BTreeSet<String> = known.into_iter().collect();
        added.extend(
            now.store().ids(kind)?.into_iter().filter(|id| !known.contains(id)).map(|id| Key::new(kind, id)),
        );
    }
    Ok(added)
}

struct Diff<'a> {
    knowledge: &'a Base,
    before: Option<&'a Workspace>,
    after: &'a Workspace,
    changed: BTreeSet<String>,
    added: BTreeSet<Key>,
}

/// A citation, under its evidence's id or its anchor's label.
struct Cite {
    id: String,
    /// Absent for an anchor without a baseline.
    cited: Option<Cited>,
    file: String,
    /// Absent for evidence, which any number of things may rest on.
    record: Option<String>,
}

impl Diff<'_> {
    fn review(&self) -> Result<Review> {
        let cites = self.cites()?;
        self.after.prepare(cites.iter().filter_map(|cite| cite.cited.as_ref()));
        let mut touched: BTreeMap<Key, Vec<(Reviewed, bool)>> = BTreeMap::new();
        for cite in &cites {
            let Some((reviewed, is_new_doubt)) = self.judge(cite) else { continue };
            for key in self.resting_on(cite)? {
                let is_in_doubt =
                    reviewed.drift.state.needs_look() && (is_new_doubt || self.added.contains(&key));
                touched.entry(key).or_default().push((reviewed.clone(), is_in_doubt));
            }
        }
        let store = self.knowledge.store();
        let unclean = store.unclean_files()?.into_iter().map(|(id, ..)| id);
        let mut review = Review {
            files_changed: self.changed.len(),
            added: self.added.iter().map(|key| self.describe(key, Vec::new())).collect::<Result<_>>()?,
            contested: store.contested()?.iter().map(Key::to_string).collect(),
            unsynced: unclean.chain(self.knowledge.records_missing_files()?).collect(),
            ..Review::default()
        };
        for (key, citations) in touched {
            let doubts: Vec<Reviewed> = citations
                .iter()
                .filter(|(_, is_in_doubt)| *is_in_doubt)
                .map(|(one, _)| one.clone())
                .collect();
            if !doubts.is_empty() {
                review.in_doubt.push(self.describe(&key, doubts)?);
            }
            let brief =
                |(one, _): (Reviewed, bool)| Reviewed { drift: Drift { diff: None, ..one.drift }, ..one };
            review.touched.push(self.describe(&key, citations.into_iter().map(brief).collect())?);
        }
        Ok(review)
    }

    fn cites(&self) -> Result<Vec<Cite>> {
        if self.changed.is_empty() {
            return Ok(Vec::new());
        }
        let store = self.knowledge.store();
        let evidence = store.entities(Kind::Evidence)?;
        let of_evidence = |Evidence { id, cited, .. }| Cite {
            id,
            file: cited.file_path.clone(),
            cited: Some(cited),
            record: None,
        };
        let mut cites: Vec<Cite> = evidence.iter().filter_map(Evidence::read).map(of_evidence).collect();
        for id in store.anchored_records()?.into_iter().collect::<BTreeSet<_>>() {
            for (anchor, cited) in store.record(&id)?.iter().flat_map(baselines_of) {
                let file = anchor.file.trim_start_matches("./").trim_end_matches('/').to_owned();
                cites.push(Cite { id: anchor.label(), cited, file, record: Some(id.clone()) });
            }
        }
        Ok(cites)
    }

    /// `None` if the diff does not touch the citation; otherwise also whether it altered the cited code.
    fn judge(&self, cite: &Cite) -> Option<(Reviewed, bool)> {
        let folder = format!("{}/", cite.file);
        let is_in_changed = self.changed.contains(&cite.file)
            || self.changed.range(folder.clone()..).next().is_some_and(|path| path.starts_with(&folder));
        let reviewed = |cited, drift| Reviewed { id: cite.id.clone(), cited, drift };
        let Some(cited) = &cite.cited else {
            let place = Location { file_path: cite.file.clone(), line_range: None };
            return is_in_changed.then(|| {
                let now = self.after.judge_without_baseline(&cite.file);
                let is_deleted = now.state.needs_look()
                    && self.before.is_some_and(|before| before.judge_without_baseline(&cite.file) != now);
                (reviewed(place, now), is_deleted)
            });
        };
        let now = self.after.judge(cited);
        let then = self.before.filter(|_| !now.state.is_fresh()).map(|before| (before, before.judge(cited)));
        let lies_in_changed = |drift: &Drift| {
            drift.location.as_ref().is_some_and(|place| self.changed.contains(&place.file_path))
        };
        let is_touched = is_in_changed
            || lies_in_changed(&now)
            || then.as_ref().is_some_and(|(_, then)| lies_in_changed(then));
        // Drift that was there before, and that the diff leaves as it is, is not this diff's doing.
        let is_altered = then.is_none_or(|(before, then)| {
            then.state != now.state || text_at(before, &then) != text_at(self.after, &now)
        });
        is_touched.then(|| (reviewed(cited.location(), now), is_altered))
    }

    /// The live knowledge that rests on a citation. Evidence that nothing has ever used stands for itself.
    fn resting_on(&self, cite: &Cite) -> Result<Vec<Key>> {
        if let Some(id) = &cite.record {
            return Ok(vec![Key::record(id)]);
        }
        let store = self.knowledge.store();
        let mut keys = store.citing(&cite.id)?;
        if keys.is_empty() && !store.is_listed(&cite.id)? {
            let history = store.history(Kind::Evidence, &cite.id)?;
            let stands_alone = history.steps().first().is_some_and(|step| step.operation == "add_evidence");
            keys.extend(stands_alone.then(|| Key::new(Kind::Evidence, &cite.id)));
        }
        Ok(keys)
    }

    fn describe(&self, key: &Key, citations: Vec<Reviewed>) -> Result<Knowledge> {
        let store = self.knowledge.store();
        let fields = match key.kind {
            Kind::Record => store.record(&key.id)?.map(|record| record.fields),
            kind => store.entity(kind, &key.id)?.map(|entity| entity.fields),
        };
        let field = TITLES.iter().find(|(kind, _)| *kind == key.kind).map_or("note", |(_, field)| field);
        let title = fields.unwrap_or_default().str(field).to_owned();
        Ok(Knowledge { kind: key.kind, id: key.id.clone(), title, citations })
    }
}

fn text_at(workspace: &Workspace, drift: &Drift) -> Option<String> {
    let place = drift.location.as_ref()?;
    match workspace.read(&place.file_path).ok()? {
        Some(source) => Some(source.slice(place.line_range.unwrap_or(source.whole())).to_owned()),
        None => workspace.blob_id(&place.file_path).ok()?,
    }
}
