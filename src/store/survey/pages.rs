//! Gathers what the survey's markdown pages are made from.

use std::collections::HashMap;

use super::queries::read_key;
use crate::format::pages::{self, Survey};
use crate::model::cited::{LineRange, Location};
use crate::model::entities::{Finding, LedgerFile, Reconciliation, Subsystem, SurveyItem};
use crate::model::vocabulary::FileStanding;
use crate::model::{Id, Key, Kind, Result};
use crate::store::Store;

impl Store {
    /// The text of a finding's file; `None` if there is no such finding.
    pub fn finding_page(&self, id: &str) -> Result<Option<String>> {
        let Some(finding) = self.get::<Finding>(&Id::new(id))? else { return Ok(None) };
        Ok(Some(pages::finding_file(&finding, &self.cited_evidence(finding.listed_evidence())?)))
    }

    /// `None` if there is no survey.
    pub fn survey_for_pages(&self) -> Result<Option<Survey>> {
        let shown = [
            Kind::Subsystem,
            Kind::Narrative,
            Kind::Claim,
            Kind::Finding,
            Kind::Term,
            Kind::Note,
            Kind::Carried,
        ];
        if shown.iter().map(|kind| self.total(*kind)).sum::<Result<usize>>()? == 0 {
            return Ok(None);
        }
        Ok(Some(Survey {
            subsystems: self.list()?.into_iter().map(|it: Subsystem| (it.id.clone(), it)).collect(),
            files: self.list()?,
            standings: self.recorded_standings()?,
            concerns: self.list()?,
            verdicts: self.list()?,
            claims: self.list()?,
            findings: self.list()?,
            narratives: self.list()?,
            seams: self.list()?,
            terms: self.list()?,
            notes: self.list()?,
            contradictions: self.list()?,
            carried: self.list()?,
            reconciliation: self.get(&Reconciliation::only_id())?,
            places: self.cited_places()?,
        }))
    }

    /// How each ledger row stood at the last reconciliation.
    fn recorded_standings(&self) -> Result<HashMap<Id<LedgerFile>, FileStanding>> {
        self.all("SELECT subsystem_id, file_path, standing FROM file_standing", [], |row| {
            let id = Id::<Subsystem>::new(row.get_ref(0)?.as_str()?).file(row.get_ref(1)?.as_str()?);
            Ok((id, row.get_ref(2)?.as_str()?.parse().unwrap_or(FileStanding::Unknown)))
        })
    }

    /// The places of the evidence on which each entity now rests.
    fn cited_places(&self) -> Result<HashMap<Key, Vec<Location>>> {
        let sql = "SELECT l.kind, l.id, e.file_path, e.start_line, e.end_line
            FROM evidence_links l JOIN evidence e ON e.id = l.evidence_id WHERE l.judged AND e.file_path NOT NULL";
        let rows: Vec<(Key, Location)> = self.all(sql, [], |row| {
            let line = |column| row.get::<_, Option<u32>>(column).map(|line| line.map(|line| line as usize));
            let line_range = line(3)?.zip(line(4)?).map(|(start, end)| LineRange::new(start, end));
            Ok((read_key(row)?, Location { file_path: row.get(2)?, line_range }))
        })?;
        let mut places: HashMap<Key, Vec<Location>> = HashMap::new();
        rows.into_iter().for_each(|(key, place)| places.entry(key).or_default().push(place));
        Ok(places)
    }
}
