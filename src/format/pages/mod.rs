//! The survey as markdown. A page depends on the events alone: no clock, no path of this machine,
//! and no look at the working tree.

mod finding;
mod formatting;
mod lists;
mod markdown;
mod overview;
mod subsystem;

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::format::escape::link_target;
use crate::model::survey::{Reconciliation, scoped_id, subsystem_status};
use crate::model::vocabulary::{ResolutionState, Severity, SubsystemStatus, Word};
use crate::model::{Entity, Fields, Key, Kind};
pub use finding::{finding_file, is_page_of_finding};
pub use formatting::{has_title, is_same_page};
use markdown::{code, inline};

/// All that the pages are made from. The `Fields` are rows of the public views.
#[derive(Default)]
pub struct Survey {
    pub subsystems: BTreeMap<String, Entity>,
    pub narratives: Vec<Entity>,
    pub seams: Vec<Entity>,
    pub terms: Vec<Entity>,
    pub notes: Vec<Entity>,
    pub contradictions: Vec<Entity>,
    pub carried: Vec<Entity>,
    pub closed_claims: Vec<Entity>,
    pub retired_concerns: Vec<Entity>,
    pub reconciliation: Option<Entity>,
    pub contested: HashSet<Key>,
    pub findings: Vec<Fields>,
    pub files: Vec<Fields>,
    pub claims: Vec<Fields>,
    pub coverage: Vec<Fields>,
    /// The rows of `evidence_current` on which each entity now rests.
    pub evidence: HashMap<Key, Vec<Fields>>,
}

/// One subsystem's share of the survey.
struct Part<'a> {
    subsystem: &'a Entity,
    findings: Vec<&'a Fields>,
    files: Vec<&'a Fields>,
    claims: Vec<&'a Fields>,
    closed_claims: Vec<&'a Fields>,
    coverage: Vec<&'a Fields>,
    narratives: Vec<&'a Fields>,
    terms: Vec<&'a Entity>,
}

/// Every page, by its path inside `survey/`.
pub fn render(survey: &Survey) -> Vec<(String, String)> {
    let parts = survey.parts();
    let general = [
        ("overview.md", overview::overview(survey, &parts)),
        ("not-yet-surveyed.md", overview::not_yet_surveyed(survey, &parts)),
        ("open-findings.md", lists::open_findings(survey)),
        ("resolved-findings.md", lists::resolved_findings(survey)),
        ("seams.md", lists::seams(survey)),
        ("vocabulary.md", lists::vocabulary(survey)),
    ];
    let own = |part: &Part| (format!("subsystems/{}.md", part.subsystem.id), subsystem::page(survey, part));
    general.into_iter().map(|(path, text)| (path.to_owned(), text)).chain(parts.iter().map(own)).collect()
}

impl Survey {
    fn parts(&self) -> Vec<Part<'_>> {
        let mut findings = by_subsystem(worst_first(&self.findings));
        let mut files = by_subsystem(&self.files);
        let mut claims = by_subsystem(&self.claims);
        let mut closed_claims = by_subsystem(self.closed_claims.iter().map(|claim| &claim.fields));
        let mut coverage = by_subsystem(&self.coverage);
        let mut narratives = by_subsystem(self.narratives.iter().map(|narrative| &narrative.fields));
        let mut terms: HashMap<&str, Vec<&Entity>> = HashMap::new();
        for term in &self.terms {
            for id in term.fields.texts("subsystem_ids") {
                terms.entry(id).or_default().push(term);
            }
        }
        (self.subsystems.iter())
            .map(|(id, subsystem)| Part {
                subsystem,
                findings: findings.remove(id.as_str()).unwrap_or_default(),
                files: files.remove(id.as_str()).unwrap_or_default(),
                claims: claims.remove(id.as_str()).unwrap_or_default(),
                closed_claims: closed_claims.remove(id.as_str()).unwrap_or_default(),
                coverage: coverage.remove(id.as_str()).unwrap_or_default(),
                narratives: narratives.remove(id.as_str()).unwrap_or_default(),
                terms: terms.remove(id.as_str()).unwrap_or_default(),
            })
            .collect()
    }

    fn report(&self) -> Option<Reconciliation> {
        Reconciliation::read(&self.reconciliation.as_ref()?.fields)
    }

    /// Says how old the page's picture of the code is.
    fn freshness(&self) -> String {
        let Some(reconciliation) = &self.reconciliation else {
            return "The ledger has never been reconciled with the tree, so no file is known to be unchanged."
                .to_owned();
        };
        let day: String = reconciliation.fields.str("recorded_at").chars().take(10).collect();
        let revision = reconciliation.fields.text("ref_sha").map(|sha| format!(" at {}", revision(sha)));
        format!(
            "The ledger was last reconciled with the tree on {}{}. Later changes are not shown here; \
             `fieldbook view` has the live state.",
            inline(&day),
            revision.unwrap_or_default()
        )
    }

    /// Whether two branches disagree about a subsystem's ledger row or narrative.
    fn is_contested(&self, kind: Kind, part: &Part, name: &str) -> bool {
        self.contested.contains(&Key::new(kind, scoped_id(&part.subsystem.id, name)))
    }

    fn is_assessable(&self, seam: &Fields) -> bool {
        let status = |party| self.subsystems.get(seam.str(party)).map(|s| subsystem_status(&s.fields));
        ["party_a", "party_b"].into_iter().all(|party| status(party) == Some(SubsystemStatus::Mapped))
    }

    /// The places that an entity cites.
    fn places(&self, kind: Kind, id: &str) -> String {
        let evidence = self.evidence.get(&Key::new(kind, id)).into_iter().flatten();
        let mut places: Vec<String> = evidence.map(place).collect();
        places.sort();
        places.dedup();
        places.join(", ")
    }

    /// A link to a subsystem's page from the folder that reaches those pages by `prefix`.
    fn subsystem_link(&self, prefix: &str, id: &str) -> String {
        match self.subsystems.get(id) {
            Some(_) => format!("[{}]({prefix}{}.md)", inline(id), link_target(id)),
            None => inline(id),
        }
    }
}

impl Part<'_> {
    fn status(&self) -> SubsystemStatus {
        subsystem_status(&self.subsystem.fields)
    }

    /// How many of its files have one of these standings.
    fn files_standing(&self, standings: &[&str]) -> usize {
        self.files.iter().filter(|file| standings.contains(&file.str("standing"))).count()
    }

    fn concerns_answered(&self) -> usize {
        self.coverage.iter().filter(|concern| concern.text("classification").is_some()).count()
    }
}

fn by_subsystem<'a>(rows: impl IntoIterator<Item = &'a Fields>) -> HashMap<&'a str, Vec<&'a Fields>> {
    let mut groups: HashMap<&str, Vec<&Fields>> = HashMap::new();
    for row in rows {
        groups.entry(row.str("subsystem_id")).or_default().push(row);
    }
    groups
}

fn worst_first(findings: &[Fields]) -> Vec<&Fields> {
    let mut sorted: Vec<&Fields> = findings.iter().collect();
    sorted.sort_by_cached_key(|row| (row.word::<Severity>("severity"), row.str("finding_id").to_owned()));
    sorted
}

fn state(finding: &Fields) -> ResolutionState {
    finding.word("resolution_state").unwrap_or(ResolutionState::Open)
}

/// A count or a flag of a view.
fn number(row: &Fields, column: &str) -> u64 {
    row.value(column).as_u64().unwrap_or(0)
}

fn revision(sha: &str) -> String {
    code(&sha.chars().take(10).collect::<String>())
}

/// A row of `evidence_current` as `path:lines`.
fn place(evidence: &Fields) -> String {
    let path = evidence.str("file_path");
    code(&match (number(evidence, "start_line"), number(evidence, "end_line")) {
        (0, _) => path.to_owned(),
        (start, end) if end <= start => format!("{path}:{start}"),
        (start, end) => format!("{path}:{start}-{end}"),
    })
}

/// What a status or a state means, and what it cannot justify.
fn explained(word: Word) -> String {
    let mut limit = word.cannot_justify.chars();
    let first = limit.next().unwrap_or(' ').to_ascii_lowercase();
    format!("{} Cannot justify: {first}{}", word.meaning, limit.as_str())
}

/// `text`, followed by those marks that apply.
fn marked(text: String, marks: &[(bool, &str)]) -> String {
    let marks: Vec<&str> = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
    if marks.is_empty() { text } else { format!("{text} ({})", marks.join(", ")) }
}
