//! The survey as markdown. A page depends on the events alone: no clock, no path of this machine,
//! and no look at the working tree.

mod finding;
mod formatting;
mod lists;
mod markdown;
mod overview;
mod subsystem;

use std::collections::{BTreeMap, HashMap};

use crate::format::escape::link_target;
use crate::model::cited::Location;
use crate::model::entities::{
    CarriedFinding, Claim, Concern, Contradiction, Finding, LedgerFile, Narrative, Note, Reconciliation,
    Seam, Subsystem, SurveyItem, Term, Verdict,
};
use crate::model::vocabulary::{FileStanding, SubsystemStatus, Word};
use crate::model::{Id, Key};
pub use finding::{finding_file, is_page_of_finding};
pub use formatting::{has_title, is_same_page};
use markdown::{code, inline};

/// All that the pages are made from. Each list is in the order of its ids.
pub struct Survey {
    pub subsystems: BTreeMap<Id<Subsystem>, Subsystem>,
    pub files: Vec<LedgerFile>,
    /// How each ledger row stood at the last reconciliation.
    pub standings: HashMap<Id<LedgerFile>, FileStanding>,
    pub concerns: Vec<Concern>,
    pub verdicts: Vec<Verdict>,
    pub claims: Vec<Claim>,
    pub findings: Vec<Finding>,
    pub narratives: Vec<Narrative>,
    pub seams: Vec<Seam>,
    pub terms: Vec<Term>,
    pub notes: Vec<Note>,
    pub contradictions: Vec<Contradiction>,
    pub carried: Vec<CarriedFinding>,
    pub reconciliation: Option<Reconciliation>,
    /// The places of the evidence on which each entity now rests.
    pub places: HashMap<Key, Vec<Location>>,
}

/// One subsystem's share of the survey.
struct Part<'a> {
    subsystem: &'a Subsystem,
    findings: Vec<&'a Finding>,
    files: Vec<FileRow<'a>>,
    claims: Vec<&'a Claim>,
    closed_claims: Vec<&'a Claim>,
    /// Each active concern, with its verdict here.
    coverage: Vec<(&'a Concern, Option<&'a Verdict>)>,
    narratives: Vec<&'a Narrative>,
    terms: Vec<&'a Term>,
}

struct FileRow<'a> {
    file: &'a LedgerFile,
    standing: FileStanding,
    /// Another subsystem lists the file too.
    is_shared: bool,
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
        let mut findings = by_subsystem(self.findings_worst_first());
        let mut files = by_subsystem(&self.files);
        let mut claims = by_subsystem(self.current_claims());
        let mut closed_claims = by_subsystem(self.claims.iter().filter(|claim| claim.is_closed()));
        let mut narratives = by_subsystem(&self.narratives);
        let verdicts: HashMap<_, _> = self
            .verdicts
            .iter()
            .map(|verdict| ((&verdict.subsystem_id, &verdict.concern_code), verdict))
            .collect();
        let mut terms: HashMap<&Id<Subsystem>, Vec<&Term>> = HashMap::new();
        for term in &self.terms {
            term.subsystem_ids.iter().for_each(|id| terms.entry(id).or_default().push(term));
        }
        let mut owners: HashMap<&str, usize> = HashMap::new();
        self.files.iter().for_each(|file| *owners.entry(&file.file_path).or_default() += 1);
        (self.subsystems.iter())
            .map(|(id, subsystem)| Part {
                subsystem,
                findings: findings.remove(id).unwrap_or_default(),
                files: (files.remove(id).into_iter().flatten())
                    .map(|file| FileRow {
                        file,
                        standing: self.standing(file),
                        is_shared: owners[&*file.file_path] > 1,
                    })
                    .collect(),
                claims: claims.remove(id).unwrap_or_default(),
                closed_claims: closed_claims.remove(id).unwrap_or_default(),
                coverage: (self.concerns.iter().filter(|concern| !concern.retired))
                    .map(|concern| (concern, verdicts.get(&(id, &concern.id)).copied()))
                    .collect(),
                narratives: narratives.remove(id).unwrap_or_default(),
                terms: terms.remove(id).unwrap_or_default(),
            })
            .collect()
    }

    fn findings_worst_first(&self) -> Vec<&Finding> {
        let mut sorted: Vec<&Finding> = self.findings.iter().collect();
        sorted.sort_by_key(|finding| finding.severity);
        sorted
    }

    /// By key.
    fn current_claims(&self) -> Vec<&Claim> {
        let mut current: Vec<&Claim> = self.claims.iter().filter(|claim| !claim.is_closed()).collect();
        current.sort_by_key(|claim| claim.key());
        current
    }

    fn standing(&self, file: &LedgerFile) -> FileStanding {
        self.standings.get(&file.id).copied().unwrap_or(FileStanding::Unknown)
    }

    fn status_of(&self, id: &Id<Subsystem>) -> Option<SubsystemStatus> {
        self.subsystems.get(id).map(|subsystem| subsystem.status)
    }

    /// Says how old the page's picture of the code is.
    fn freshness(&self) -> String {
        let Some(reconciliation) = &self.reconciliation else {
            return "The ledger has never been reconciled with the tree, so no file is known to be unchanged."
                .to_owned();
        };
        let revision = reconciliation.recorded.ref_sha.as_ref().map(|sha| format!(" at {}", revision(sha)));
        format!(
            "The ledger was last reconciled with the tree on {}{}. Later changes are not shown here; \
             `fieldbook view` has the live state.",
            day(text(&reconciliation.recorded.at)),
            revision.unwrap_or_default()
        )
    }

    fn is_assessable(&self, seam: &Seam) -> bool {
        seam.is_assessable(|id| self.status_of(id))
    }

    /// The places that an entity cites.
    fn places_of(&self, item: &impl SurveyItem) -> String {
        let cited = self.places.get(&item.id().key()).into_iter().flatten();
        let mut places: Vec<String> = cited.map(|place| code(&place.to_string())).collect();
        places.sort();
        places.dedup();
        places.join(", ")
    }

    /// A link to a subsystem's page from the folder that reaches those pages by `prefix`.
    fn subsystem_link(&self, prefix: &str, id: &Id<Subsystem>) -> String {
        match self.subsystems.get(id) {
            Some(_) => format!("[{}]({prefix}{}.md)", inline(id), link_target(id)),
            None => inline(id),
        }
    }
}

impl Part<'_> {
    /// How many of its files have one of these standings.
    fn files_standing(&self, standings: &[FileStanding]) -> usize {
        self.files.iter().filter(|row| standings.contains(&row.standing)).count()
    }

    fn unanswered_concerns(&self) -> impl Iterator<Item = &Concern> {
        let is_open =
            |verdict: &Option<&Verdict>| verdict.is_none_or(|verdict| verdict.classification.is_none());
        self.coverage.iter().filter(move |(_, verdict)| is_open(verdict)).map(|(concern, _)| *concern)
    }

    fn concerns_answered(&self) -> usize {
        self.coverage.len() - self.unanswered_concerns().count()
    }
}

fn by_subsystem<'a, E: SurveyItem>(
    items: impl IntoIterator<Item = &'a E>,
) -> HashMap<&'a Id<Subsystem>, Vec<&'a E>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for item in items {
        if let Some(id) = item.subsystem_id() {
            groups.entry(id).or_default().push(item);
        }
    }
    groups
}

/// A text that may be absent, for a cell that is then empty.
fn text(optional: &Option<String>) -> &str {
    optional.as_deref().unwrap_or_default()
}

/// As [`text`], for a word of the vocabulary.
fn word(optional: Option<impl ToString>) -> String {
    optional.map(|word| word.to_string()).unwrap_or_default()
}

fn day(at: &str) -> String {
    inline(&at.chars().take(10).collect::<String>())
}

fn revision(sha: &str) -> String {
    code(&sha.chars().take(10).collect::<String>())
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
