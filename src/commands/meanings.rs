//! What arguments mean, where their schemas do not say.
//!
//! The tool list costs an agent context, so it leaves out what a model can tell from an argument's name. People
//! get these words instead, in the help and the reference.

use serde_json::Value;

/// Names that mean the same in every command that does not say otherwise.
const COMMON: &[(&str, &str)] = &[
    ("allowSecrets", "Write even what looks like a key or a token."),
    ("checks", "Counts of lines or files that must hold, now and later."),
    ("citations", "Code that shows it, checked now and kept as evidence."),
    ("claim_id", "The claim."),
    ("conceptId", "The record, such as fact.wal-mode."),
    ("evidence_ids", "Evidence that is already recorded."),
    ("finding_id", "The finding."),
    ("host", "The program that the agent runs in."),
    ("input", "The record."),
    ("notes", "Anything else that a reader should know."),
    ("ref_sha", "The revision that this is about. Default: the files on disk, at HEAD."),
    ("since", "From this day, month, time or age on, such as 2026-03-01, 2026-03 or 7d."),
    ("subsystem_id", "The subsystem."),
    ("tag", "Only records with this tag. Repeat it to ask for several at once."),
    ("type", "Only records of this type."),
];

/// Each with its tool and its argument.
const OWN: &[(&str, &str, &str)] = &[
    ("kb_write", "type", "The kind of record; `types` describes them."),
    ("kb_no_decision", "reason", "Why the work held nothing worth recording."),
    ("kb_status", "status", "Its new status."),
    ("kb_status", "reason", "Why. It is kept in the history."),
    ("kb_supersede", "conceptId", "The record that no longer holds."),
    ("kb_supersede", "replacementId", "The record that takes its place."),
    ("kb_answer", "conceptId", "The open question."),
    ("kb_answer", "answer", "What turned out to be so."),
    ("kb_list", "status", "Only records with one of these statuses."),
    ("kb_log", "until", "To the end of this day or month, or to this time or age."),
    ("kb_log", "by", "An actor, a word of its name, the person whose agent it is, `agent` or `human`."),
    ("kb_log", "type", "Only entries about records of this type, or about this kind of survey item."),
    ("kb_log", "newest", "Newest first."),
    ("kb_trace", "edges", "The kinds of connection to follow."),
    ("kb_impact", "depth", "At most this many links away. Default: no limit."),
    ("kb_impact", "rels", "Follow only these. Default: all but related_to, which is no dependence."),
    ("kb_log", "conceptId", "Only the entries about this record."),
    ("kb_context", "format", "Markdown, or the JSON that a host's hook prints."),
    ("review", "format", "Markdown is for a comment, and github for annotations."),
    ("run_sql", "format", "Default: a table at a terminal, and otherwise JSON."),
    ("get_brief", "task", "What you are about to do."),
    ("get_brief", "paths", "Files or folders that it touches."),
    ("get_next_steps", "subsystem_id", "Only the steps for this subsystem."),
    ("get_survey", "kind", "What to list."),
    ("get_survey", "subsystem_id", "Only this subsystem's."),
    ("get_survey", "severity", "Only findings of this severity."),
    ("start_session", "intent", "What the session sets out to do."),
    ("end_session", "outcome", "What the session achieved."),
    ("end_session", "commit", "Also commit the base."),
    ("upsert_subsystem", "id", "The subsystem, which is made if it is new."),
    ("upsert_subsystem", "scope", "What belongs to it, in words."),
    ("upsert_subsystem", "purpose", "What it is for."),
    ("upsert_subsystem", "layer", "Where it stands in the architecture."),
    ("update_subsystem_status", "id", "The subsystem."),
    ("update_subsystem_status", "status", "Its new status. Each gate on the way is checked."),
    ("reset_subsystem", "id", "The subsystem."),
    ("reset_subsystem", "to_status", "The lower status to go back to."),
    ("reset_subsystem", "reason", "Why its survey no longer holds."),
    ("add_files_to_scope", "files", "The files that belong to it."),
    ("update_file_classification", "classification", "Whether it has been read, or why it need not be."),
    ("update_file_classification", "reason", "Why; needed to defer a file."),
    ("detect_changes", "ref_sha", "Refuse unless this is HEAD."),
    ("add_concern", "code", "The concern, which is made if it is new."),
    ("add_concern", "category", "The family of faults that it belongs to."),
    ("retire_concern", "code", "The concern."),
    ("retire_concern", "merged_into", "The concern that takes it over."),
    ("set_disposition", "concern_code", "The concern."),
    ("set_disposition", "classification", "The verdict."),
    ("set_disposition", "rationale", "How the evidence leads to it."),
    ("set_disposition", "pass_type", "The pass that reached it. Default: survey."),
    ("record_narrative", "section", "Which part of the survey's prose this is."),
    ("record_narrative", "body", "The text, in markdown."),
    ("define_term", "term", "The word, as the code uses it."),
    ("define_term", "gloss", "What it means here."),
    ("decline_domain_vocabulary", "reason", "Why it has no terms of its own."),
    ("upsert_seam", "id", "The seam, which is made if it is new."),
    ("upsert_seam", "shared_object", "What the two parties share; needed for a new seam."),
    ("upsert_seam", "party_a", "One subsystem; needed for a new seam."),
    ("upsert_seam", "party_b", "The other subsystem; needed for a new seam."),
    ("upsert_seam", "a_reads", "What the first party reads of it."),
    ("upsert_seam", "a_writes", "What the first party writes to it."),
    ("upsert_seam", "b_reads", "What the second party reads of it."),
    ("upsert_seam", "b_writes", "What the second party writes to it."),
    ("upsert_seam", "ordering_assumption", "What must happen before what."),
    ("add_evidence", "file_path", "From the project's root."),
    ("add_evidence", "kind", "How strong it is. Default: code-verified."),
    ("add_evidence", "note", "What the code shows."),
    ("add_claim", "statement", "What is so."),
    ("add_claim", "epistemic_kind", "How it is known."),
    ("add_claim", "claim_id", "An id for it. Default: a generated one."),
    ("add_claim", "subject_type", "The kind of thing that it is about."),
    ("add_claim", "subject_id", "The thing that it is about."),
    ("supersede_claim", "predecessor_claim_id", "The claim that no longer holds."),
    ("supersede_claim", "statement", "What is so now."),
    ("supersede_claim", "rationale", "Why the old claim gives way."),
    ("supersede_claim", "claim_id", "An id for the new claim. Default: a generated one."),
    ("supersede_claim", "epistemic_kind", "How it is known. Default: as the old claim was."),
    ("invalidate_claim", "reason", "Why it does not hold."),
    ("record_challenge", "claim_id", "The claim, unless a finding is challenged."),
    ("record_challenge", "finding_id", "The finding, unless a claim is challenged."),
    ("record_challenge", "outcome", "How it came out. Overturning needs evidence."),
    ("add_finding", "symptom", "What goes wrong."),
    ("add_finding", "root_cause", "Why it does."),
    ("add_finding", "severity", "How much it matters."),
    ("add_finding", "finding_id", "An id for it. Default: a generated one."),
    ("add_finding", "status", "The verdict. Default: confirmed-bug."),
    ("add_finding", "business_context", "Whom it affects, and how."),
    ("update_finding_status", "resolution_note", "What was done or learnt."),
    ("update_finding_status", "status", "The new verdict, if it changes."),
    ("update_finding_status", "severity", "Corrects its severity."),
    ("update_finding_status", "subsystem_id", "Corrects its subsystem."),
    ("update_finding_status", "symptom", "Corrects its symptom."),
    ("update_finding_status", "root_cause", "Corrects its cause."),
    ("verify_finding_fix", "verification_note", "How the fix was checked."),
    ("add_field_note", "category", "The kind of lead."),
    ("add_field_note", "observation", "What you noticed."),
    ("resolve_field_note", "id", "The note."),
    ("add_contradiction", "a", "A record, a claim or a finding."),
    ("add_contradiction", "b", "The one that it conflicts with."),
    ("add_contradiction", "conflict_type", "How they conflict."),
    ("resolve_contradiction", "id", "The contradiction."),
    ("resolve_contradiction", "resolution", "Which side stands, or that both do."),
    ("resolve_contradiction", "rationale", "How the evidence leads to that."),
    ("carry_findings", "reason", "Why the survey starts afresh."),
    ("record_carried_outcome", "carried_id", "The carried finding."),
    ("record_carried_outcome", "outcome", "What became of it."),
    ("record_carried_outcome", "rationale", "How that is known."),
    ("record_carried_outcome", "successor_id", "The finding that continues it."),
];

/// What the argument `name` of `tool` means. `schema` is the argument's own.
pub fn meaning<'a>(tool: &str, name: &str, schema: &'a Value) -> &'a str {
    let own = || OWN.iter().find(|own| (own.0, own.1) == (tool, name)).map(|own| own.2);
    let common = || COMMON.iter().find(|common| common.0 == name).map(|common| common.1);
    schema["description"].as_str().or_else(own).or_else(common).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::schema::BUNDLE_PATH;
    use crate::commands::{find, table};

    #[test]
    fn every_argument_has_a_meaning() {
        for entry in table() {
            for (name, schema) in entry.input_schema()["properties"].as_object().unwrap() {
                let tool = entry.spec.tool;
                assert!(name == BUNDLE_PATH || !meaning(tool, name, schema).is_empty(), "{tool}: {name}");
            }
        }
    }

    #[test]
    fn every_meaning_here_is_that_of_an_argument() {
        for (tool, name, listed) in OWN {
            let schema = find(tool).unwrap().input_schema();
            let found = schema["properties"].get(name).map(|schema| meaning(tool, name, schema));
            assert_eq!(found, Some(*listed), "{tool}: {name}");
        }
    }
}
