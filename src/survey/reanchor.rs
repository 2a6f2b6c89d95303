//! Records the new place of cited code, so that it is judged from there.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::checks;
use super::entry::{Entry, Evidence};
use crate::base::Tx;
use crate::code::{AnchorDrift, Citation, Cited, Drift, DriftState, Location};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::record::{ANCHORS, Anchor, BASELINES, Record};
use crate::model::secrets;
use crate::model::survey::judged_evidence;
use crate::model::{Change, Code, Draft, Error, Key, Kind, Result, offenders};

/// What an id is tried as. All after the first two stand for their evidence.
const KINDS: [Kind; 7] =
    [Kind::Evidence, Kind::Record, Kind::Finding, Kind::Claim, Kind::Note, Kind::Disposition, Kind::Term];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reanchor {
    /// Evidence, records, claims or findings; default: all that moved
    #[serde(default)]
    pub ids: Vec<String>,
    /// The new place, for one id; as in add_evidence
    #[schemars(with = "Option<serde_json::Map<String, Value>>")]
    pub citation: Option<Citation>,
    /// Why the knowledge still holds; needed for changed code
    pub note: Option<String>,
    pub ref_sha: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub reanchored: Vec<Step>,
    /// Where no ids were given: what needs a note or a citation, and was left as it is.
    pub in_doubt: Vec<String>,
}

#[derive(Serialize)]
pub struct Step {
    pub id: String,
    /// What the drift was.
    pub was: DriftState,
    pub from: Option<Location>,
    pub to: Location,
}

pub fn reanchor(tx: &Tx, input: &Reanchor) -> Result<Outcome> {
    let keys = if input.ids.is_empty() { everything(tx)? } else { named(tx, &input.ids)? };
    if input.citation.is_some() && (input.ids.is_empty() || keys.len() != 1) {
        let listed = offenders(&keys.iter().map(|key| &key.id).collect::<Vec<_>>());
        let hint = if input.ids.is_empty() {
            "Name it in `ids`.".to_owned()
        } else {
            format!("Name one of: {listed}.")
        };
        return Err(Error::invalid(
            "a `citation` is the new place of exactly one piece of evidence or one record",
            hint,
        ));
    }
    let evidence =
        Evidence::load(tx, keys.iter().filter(|key| key.kind == Kind::Evidence).map(|key| key.id.as_str()))?;
    tx.workspace().prepare(evidence.iter().map(|one| &one.cited));

    let mut mover = Mover { tx, input, outcome: Outcome::default(), errors: Vec::new() };
    let mut changes = Vec::new();
    for Evidence { id, cited, .. } in &evidence {
        let moved = mover.follow(id, Some(cited), &tx.workspace().judge(cited), input.citation.as_ref());
        changes.extend(moved.map(|cited| Change::update(Kind::Evidence, id).stamp("cited", cited)));
    }
    for key in keys.iter().filter(|key| key.kind == Kind::Record) {
        changes.extend(
            tx.store().record(&key.id)?.map(|record| mover.follow_anchors(&record)).transpose()?.flatten(),
        );
    }
    Error::gather(mover.errors)?;
    write(tx, input, changes).map(|()| mover.outcome)
}

fn everything(tx: &Tx) -> Result<Vec<Key>> {
    let evidence = tx.store().ids(Kind::Evidence)?.into_iter().map(|id| Key::new(Kind::Evidence, id));
    Ok(evidence.chain(tx.store().anchored_records()?.into_iter().map(Key::record)).collect())
}

/// The evidence and records that the ids stand for.
fn named(tx: &Tx, ids: &[String]) -> Result<Vec<Key>> {
    let (mut keys, mut errors) = (Vec::new(), Vec::new());
    for typed in ids {
        match meanings(tx, typed.trim())?.as_mut_slice() {
            [(_, found)] => keys.append(found),
            [] => errors.push(Error::new(
                Code::NotFound,
                format!("no evidence, record, claim or finding has the id {typed:?}"),
                "`get_next_steps` lists what has drifted, with its ids.",
            )),
            several => {
                let names: Vec<&String> = several.iter().map(|(name, _)| name).collect();
                errors.push(Error::invalid(
                    format!("the id {typed:?} names more than one thing"),
                    format!("Name one of: {}.", offenders(&names)),
                ));
            }
        }
    }
    keys.sort();
    keys.dedup();
    Error::gather(errors).map(|()| keys)
}

/// Each thing that has this id, as `<kind>:<id>`, with the evidence or record that it stands for.
fn meanings(tx: &Tx, typed: &str) -> Result<Vec<(String, Vec<Key>)>> {
    let mut meanings = Vec::new();
    for kind in KINDS {
        let id = typed.strip_prefix(&format!("{kind}:")).unwrap_or(typed);
        let keys = match kind {
            Kind::Record => tx.store().record(id)?.map(|_| vec![Key::record(id)]),
            Kind::Evidence => tx.store().entity(kind, id)?.map(|_| vec![Key::new(kind, id)]),
            _ => tx.store().entity(kind, id)?.map(|entity| {
                let evidence = judged_evidence(kind, &entity.fields);
                evidence.into_iter().map(|id| Key::new(Kind::Evidence, id)).collect()
            }),
        };
        meanings.extend(keys.map(|keys| (format!("{kind}:{id}"), keys)));
    }
    Ok(meanings)
}

struct Mover<'a> {
    tx: &'a Tx<'a>,
    input: &'a Reanchor,
    outcome: Outcome,
    errors: Vec<Error>,
}

impl Mover<'_> {
    /// What to keep in place of `old`, if anything is to be recorded.
    fn follow(
        &mut self,
        id: &str,
        old: Option<&Cited>,
        drift: &Drift,
        given: Option<&Citation>,
    ) -> Option<Cited> {
        if self.input.ids.is_empty() && !drift.state.is_fresh() {
            self.leave(id, drift);
            return None;
        }
        let mut new =
            self.new_place(id, old, drift, given).map_err(|error| self.errors.push(error)).ok()??;
        new.text.take_if(|text| secrets::find(text).is_some());
        let step =
            Step { id: id.to_owned(), was: drift.state, from: old.map(Cited::location), to: new.location() };
        self.outcome.reanchored.push(step);
        Some(new)
    }

    fn leave(&mut self, id: &str, drift: &Drift) {
        let store = self.tx.store();
        let is_live = || {
            store.citing(id).is_ok_and(|keys| !keys.is_empty())
                || store.record(id).is_ok_and(|found| found.is_some())
        };
        if drift.state.needs_look() && self.outcome.in_doubt.last().is_none_or(|last| last != id) && is_live()
        {
            self.outcome.in_doubt.push(id.to_owned());
        }
    }

    fn new_place(
        &self,
        id: &str,
        old: Option<&Cited>,
        drift: &Drift,
        given: Option<&Citation>,
    ) -> Result<Option<Cited>> {
        let workspace = self.tx.workspace();
        let (new, is_same) = match (given, old.zip(drift.location.as_ref())) {
            (Some(citation), _) => {
                let ref_sha = citation.ref_sha.clone().or_else(|| self.input.ref_sha.clone());
                let new = workspace.cite(&Citation { ref_sha, ..citation.clone() })?;
                let is_same = old.is_none_or(|old| old.same_code(&new));
                (new, is_same)
            }
            (None, _) if drift.state == DriftState::Intact => return Ok(None),
            (None, Some((old, place))) => (workspace.cite_again(old, place)?, drift.state.is_fresh()),
            (None, None) => {
                let (state, reason) = (drift.state, drift.reason.as_deref().unwrap_or_default());
                let candidates: String =
                    drift.candidates.iter().map(|place| format!(" It may be {place}.")).collect();
                let hint = format!("Give its new place as `citation`, or retire the knowledge.{candidates}");
                return Err(Error::new(
                    Code::EvidenceRequired,
                    format!("the code that {id} cites is {state}: {reason}"),
                    hint,
                ));
            }
        };
        if !is_same && checks::given(&self.input.note).is_none() {
            return Err(Error::invalid(
                format!("the code at {} is not what {id} cited, so a `note` is needed", new.location()),
                "Read the code, and say in `note` why the knowledge still holds. If it does not, supersede it.",
            ));
        }
        Ok(Some(new))
    }

    /// An anchor names a file and a symbol, so it is rewritten when either has changed.
    fn follow_anchors(&mut self, record: &Record) -> Result<Option<Change>> {
        let judged = self.tx.workspace().anchor_drifts(record);
        let meant = self
            .input
            .citation
            .as_ref()
            .map(|citation| anchor_meant(record, &judged, citation))
            .transpose()?;
        let mut entries = record.fields.list(ANCHORS).to_vec();
        let (mut baselines, steps_before) = (serde_json::Map::new(), self.outcome.reanchored.len());
        for (index, one) in judged.iter().enumerate() {
            let Anchor { file, symbol, span, .. } = one.anchor.clone();
            let own = Citation { symbol, line_range: span, ..Citation::of(file) };
            let given = match meant {
                Some(meant) => (meant == index).then_some(self.input.citation.as_ref()),
                None if one.is_telling() => Some(None),
                None => self.tx.workspace().baseline(&one.anchor).ok().map(|_| Some(&own)),
            };
            let new =
                given.and_then(|given| self.follow(&record.id, one.baseline.as_ref(), &one.drift, given));
            let anchor = new.as_ref().map_or(one.anchor.clone(), |new| Anchor {
                file: new.file_path.clone(),
                symbol: new.symbol.clone(),
                span: span.and(new.line_range.or(span)).filter(|_| new.symbol.is_none()),
                elsewhere: one.anchor.elsewhere,
            });
            entries
                .iter_mut()
                .filter(|_| anchor != one.anchor)
                .for_each(|entry| repoint(entry, &one.anchor, &anchor));
            baselines
                .extend(new.as_ref().or(one.baseline.as_ref()).map(|cited| (anchor.label(), json!(cited))));
        }
        let entries = Some(entries).filter(|entries| entries != record.fields.list(ANCHORS));
        let change =
            Change::update(Kind::Record, &record.id).set(ANCHORS, entries).stamp(BASELINES, baselines);
        Ok((self.outcome.reanchored.len() > steps_before).then_some(change))
    }
}

/// Which of a record's anchors a citation replaces: the only one, the only one in doubt, or its namesake.
fn anchor_meant(record: &Record, judged: &[AnchorDrift], citation: &Citation) -> Result<usize> {
    let has_span = judged.iter().any(|one| one.anchor.span.is_some());
    if !has_span && citation.symbol.is_none() && (citation.line_range.is_some() || citation.excerpt.is_some())
    {
        return Err(Error::invalid(
            format!("an anchor of {} is a file or a symbol, never lines", record.id),
            "Give `file_path`, and perhaps `symbol`.",
        ));
    }
    let only = |admits: &dyn Fn(&AnchorDrift) -> bool| {
        let mut admitted = (0..judged.len()).filter(|index| admits(&judged[*index]));
        admitted.next().filter(|_| admitted.next().is_none())
    };
    let meant = only(&|_| true)
        .or_else(|| only(&|one| one.drift.state.needs_look()))
        .or_else(|| only(&|one| one.anchor.symbol == citation.symbol));
    meant.ok_or_else(|| {
        let fact =
            format!("{} has {} anchors, and the citation does not single one out", record.id, judged.len());
        Error::invalid(fact, "Give the record all of its anchors anew with `kb_edit`.")
    })
}

/// Changes an entry of `strauss_anchors` if it is `old`, and keeps its other keys.
fn repoint(entry: &mut Value, old: &Anchor, new: &Anchor) {
    if Anchor::read(entry).as_ref() == Some(old)
        && let Some(entry) = entry.as_object_mut()
    {
        entry.insert("file".into(), json!(new.file));
        match &new.symbol {
            Some(symbol) => entry.insert("symbol".into(), json!(symbol)),
            None => entry.shift_remove("symbol"),
        };
        match new.span {
            Some(lines) => entry.insert("span".into(), json!({"start": lines.start, "end": lines.end})),
            None => old.span.and_then(|_| entry.shift_remove("span")),
        };
    }
}

/// One event, unless that would be past the limit of a log line.
fn write(tx: &Tx, input: &Reanchor, mut changes: Vec<Change>) -> Result<()> {
    while let Some(first) = changes.first() {
        let mut bytes = 0;
        let fits = |change: &&Change| {
            bytes += change.stamp.to_json().len();
            bytes < MAX_INPUT_BYTES / 2
        };
        let (mut draft, count) =
            (Draft::about("reanchor", first.key()), changes.iter().take_while(fits).count());
        draft.data.note = checks::given(&input.note).map(str::to_owned);
        let draft = draft.with(changes.drain(..count.max(1)));
        match draft.subject.kind {
            Kind::Record => tx.emit(draft)?,
            _ => Entry::open(tx, input.ref_sha.as_deref())?.write(draft)?,
        }
    }
    Ok(())
}
