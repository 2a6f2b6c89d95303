//! The findings of another survey: an archived base, or an Amanuensis store.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::base::{Archive, DEFAULT_FOLDER};
use crate::format::amanuensis::{self, grouped, listed};
use crate::model::entities::{CarriedFinding, Evidence, Finding};
use crate::model::vocabulary::{CarriedOutcome, ResolutionState, Severity};
use crate::model::{Code, Edit, EntityType, Error, Event, History, Id, Key, Kind, Result, Step, offenders};
use crate::store::amanuensis::{Database, database_in, of_another_kind};

pub type Findings = BTreeMap<Id<CarriedFinding>, ArchivedFinding>;

/// One finding of the archive, under the generation that filed it and its id there.
pub struct ArchivedFinding {
    pub generation: String,
    id: String,
    symptom: String,
    root_cause: String,
    severity: Option<Severity>,
    business_context: Option<String>,
    subsystem_id: Option<String>,
    state: ResolutionState,
    locations: Vec<String>,
    pub is_closed: bool,
}

impl ArchivedFinding {
    fn of_finding(finding: Finding, generation: &str, locations: Vec<String>) -> Self {
        let Finding { id, symptom, root_cause, severity, business_context, subsystem_id, state, .. } =
            finding;
        // Where two branches disagree, one of them may hold that it is still open.
        let is_closed = state.is_closed() && !finding.is_contested;
        let (generation, id, subsystem_id) =
            (generation.to_owned(), id.into(), subsystem_id.map(String::from));
        Self {
            generation,
            id,
            symptom,
            root_cause,
            severity,
            business_context,
            subsystem_id,
            state,
            locations,
            is_closed,
        }
    }

    /// `None` if the archive had settled it.
    fn of_carried(carried: CarriedFinding) -> Option<Self> {
        (carried.outcome.is_none() || carried.is_contested).then(|| Self {
            generation: carried.source_generation,
            id: carried.source_id,
            symptom: carried.symptom,
            root_cause: carried.root_cause,
            severity: carried.severity,
            business_context: carried.business_context,
            subsystem_id: carried.source_subsystem_id,
            state: carried.source_state.unwrap_or(ResolutionState::Open),
            locations: carried.locations,
            is_closed: false,
        })
    }

    /// A finding that an Amanuensis store had carried.
    pub fn of_carried_row(row: &amanuensis::Carried) -> Self {
        Self {
            generation: row.archived_store_id.clone(),
            id: row.archived_finding_id.clone(),
            symptom: row.symptom.clone().unwrap_or_default(),
            root_cause: row.root_cause.clone().unwrap_or_default(),
            severity: row.severity.as_ref().and_then(|word| word.parse().ok()),
            business_context: None,
            subsystem_id: row.subsystem_id.clone(),
            state: row
                .archived_resolution
                .as_ref()
                .and_then(|word| word.parse().ok())
                .unwrap_or(ResolutionState::Open),
            locations: row.primary_files.as_deref().map(listed).unwrap_or_default(),
            is_closed: false,
        }
    }

    pub fn carried_id(&self) -> Id<CarriedFinding> {
        CarriedFinding::id_of(&self.generation, &self.id)
    }

    pub fn creation(&self) -> Edit<CarriedFinding> {
        CarriedFinding::create(&self.carried_id())
            .source_generation(&self.generation)
            .source_id(&self.id)
            .outcome(self.is_closed.then_some(CarriedOutcome::ArchivedTerminal))
            .symptom(&self.symptom)
            .root_cause(&self.root_cause)
            .severity(self.severity)
            .business_context(&self.business_context)
            .source_subsystem_id(&self.subsystem_id)
            .source_state(self.state)
            .locations(&self.locations)
            .without_removals()
    }
}

/// Every finding of the archive by its carried id, with those that the archive had itself carried and
/// not yet settled. Refuses if the archive shows signs of one that cannot be read.
pub fn findings_in(source: &Path, own_base: &Path) -> Result<Findings> {
    // A project may hold both, and then its base is the later one.
    let base = source.join(DEFAULT_FOLDER);
    let has_other_base = base.is_dir() && base != own_base;
    if let Some(database) = database_in(source) {
        match crate::store::amanuensis::read(&database)? {
            Database::Amanuensis(survey) if !has_other_base => return of_amanuensis(&survey),
            Database::OtherKind if database == source => return Err(of_another_kind(&database)),
            _ => {}
        }
    }
    of_base(Archive::read(source, own_base)?)
}

fn of_amanuensis(survey: &amanuensis::Survey) -> Result<Findings> {
    let unreadable = survey.unreadable.iter().filter(|row| row.table.contains("finding"));
    let lost: Vec<String> =
        unreadable.map(|row| format!("{} row {} ({})", row.table, row.row, row.reason)).collect();
    if !lost.is_empty() {
        let fact = format!("a finding could be lost in the store's unreadable rows: {}", offenders(&lost));
        return Err(Error::new(
            Code::Unreadable,
            fact,
            "Mend those rows in a copy of the store, and carry from that.",
        ));
    }
    let histories = grouped(&survey.resolutions, |step| &step.finding_id);
    let links = grouped(&survey.finding_evidence, |link| &link.finding_id);
    let evidence = grouped(&survey.evidence, |evidence| &evidence.id);
    let own = survey.findings.iter().map(|row| {
        let state = row.state(histories.get(&row.finding_id).map_or(&[], Vec::as_slice));
        let cited = links
            .get(&row.finding_id)
            .into_iter()
            .flatten()
            .filter_map(|link| evidence.get(&link.evidence_id))
            .flatten();
        let place = |cited: &&amanuensis::Evidence| match cited.line_range.as_ref().or(cited.symbol.as_ref())
        {
            Some(part) => format!("{}:{part}", cited.file_path),
            None => cited.file_path.clone(),
        };
        ArchivedFinding {
            generation: survey.generation.clone(),
            id: row.finding_id.clone(),
            symptom: row.symptom.clone().unwrap_or_default(),
            root_cause: row.root_cause.clone().unwrap_or_default(),
            severity: row.severity.as_ref().and_then(|word| word.parse().ok()),
            business_context: row.business_context.clone(),
            subsystem_id: row.subsystem_id.clone(),
            state,
            locations: cited
                .map(place)
                .chain(row.primary_files.iter().flat_map(|text| listed(text)))
                .collect(),
            is_closed: state.is_closed(),
        }
    });
    let unsettled = survey
        .carried
        .iter()
        .filter(|row| survey.outcome_of(row).is_none())
        .map(ArchivedFinding::of_carried_row);
    Ok(own.chain(unsettled).map(|finding| (finding.carried_id(), finding)).collect())
}

fn of_base(archive: Archive) -> Result<Findings> {
    let mut steps: BTreeMap<Key, Vec<Step>> = BTreeMap::new();
    let mut generations: BTreeMap<String, String> = BTreeMap::new();
    for mut event in archive.events {
        let changes = std::mem::take(&mut event.data.changes);
        for change in
            changes.into_iter().filter(|c| matches!(c.kind, Kind::Finding | Kind::Carried | Kind::Evidence))
        {
            steps.entry(change.key()).or_default().push(Step::new(&event, change));
        }
        let Event { id, store, .. } = event;
        generations.extend(store.map(|generation| (id, generation)));
    }
    let histories: BTreeMap<Key, History> =
        steps.into_iter().map(|(key, steps)| (key, History::new(steps))).collect();
    let place = |id: &Id<Evidence>| {
        let evidence = Evidence::read(&histories.get(&id.key())?.fold()?);
        Some(evidence.cited?.location().to_string())
    };
    let mut lost: BTreeSet<String> = archive.named_findings.into_iter().collect();
    lost.retain(|id| !histories.contains_key(&Key::new(Kind::Finding, id)));
    let mut archived = BTreeMap::new();
    for (key, history) in histories.iter().filter(|(key, _)| key.kind != Kind::Evidence) {
        let filed = history.steps().iter().find(|step| step.change.create);
        let (Some(entity), Some(generation)) =
            (history.fold(), filed.and_then(|step| generations.get(&step.event_id)))
        else {
            lost.insert(key.id.clone());
            continue;
        };
        let finding = if key.kind == Kind::Finding {
            let finding = Finding::read(&entity);
            let locations = finding.evidence_ids.iter().filter_map(place).collect();
            ArchivedFinding::of_finding(finding, generation, locations)
        } else if let Some(unsettled) = ArchivedFinding::of_carried(CarriedFinding::read(&entity)) {
            unsettled
        } else {
            continue;
        };
        archived.insert(finding.carried_id(), finding);
    }
    if lost.is_empty() {
        return Ok(archived);
    }
    let (found, lost) = (archived.len(), Vec::from_iter(lost));
    Err(Error::new(
        Code::Unreadable,
        format!(
            "the archive has signs of {} findings, and the events of only {found}: it lacks {}",
            found + lost.len(),
            offenders(&lost)
        ),
        "Carry from a copy whose log is whole, or from its `memory.db`. A newer Fieldbook may have written it.",
    ))
}
