//! The one error type: a stable code, the fact, and a hint that names the next step.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde_json::{Value, json};

/// The result of any Fieldbook call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many offenders a refusal names before it only counts the rest.
const OFFENDERS_NAMED: usize = 25;

macro_rules! codes {
    ($($variant:ident = $name:literal: $meaning:literal,)*) => {
        /// Why a call failed. A code keeps its name and meaning in every release.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code of this release.
            pub const ALL: &'static [Code] = &[$(Code::$variant,)*];

            /// The name that appears as `code` in JSON.
            pub fn as_str(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// One sentence on when this code is given.
            pub fn meaning(self) -> &'static str {
                match self { $(Code::$variant => $meaning,)* }
            }
        }
    };
}

codes! {
    Usage = "usage": "The command line or the tool's name is wrong.",
    InvalidJson = "invalid_json": "The input is not JSON.",
    InvalidInput = "invalid_input": "An argument is missing, unknown or has a value that cannot be right.",
    LimitExceeded = "limit_exceeded": "The input is past a documented limit.",
    OverBudget = "over_budget": "The answer does not fit the token budget.",
    NotFound = "not_found": "Nothing has that id or name.",
    IdTaken = "id_taken": "Something already has that id or key.",
    InvalidTransition = "invalid_transition": "The change is not allowed from the present state.",
    SupersessionCycle = "supersession_cycle": "The supersession would lead back to where it started.",
    SelfVerification = "self_verification": "An agent tried to verify its own record.",
    SecretDetected = "secret_detected": "The write holds a private key or a token.",
    PathRefused = "path_refused": "The path is outside the workspace, inside `.git` or a base, or ignored by git.",
    FileNotFound = "file_not_found": "The file does not exist at that revision.",
    UnknownRevision = "unknown_revision": "Git does not know that revision.",
    RangeOutOfBounds = "range_out_of_bounds": "The line range is not inside the file.",
    ExcerptNotFound = "excerpt_not_found": "The quoted text is not in the cited place.",
    ExcerptAmbiguous = "excerpt_ambiguous": "The quoted text occurs more than once.",
    SymbolNotFound = "symbol_not_found": "The file has no definition of that name.",
    SymbolAmbiguous = "symbol_ambiguous": "The file has several definitions of that name.",
    EvidenceRequired = "evidence_required": "The call needs evidence, or evidence that is new.",
    CheckFailed = "check_failed": "A check that the write gives does not hold, or covers no file.",
    GateUnmet = "gate_unmet": "The subsystem has not done the work that the status stands for.",
    FixNotShown = "fix_not_shown": "The tree or commit does not hold the fix.",
    NoMergeBase = "no_merge_base": "The two revisions share no history in this clone.",
    Unbound = "unbound": "The server does not know which project it serves.",
    BindingChanged = "binding_changed": "The bound path now holds another project.",
    NoBase = "no_base": "The named base does not exist.",
    NotCheckedOut = "not_checked_out": "Git has a base, or a part of its log, that is not on disk.",
    BundleNotAllowed = "bundle_not_allowed": "The base is outside the project and has not been allowed.",
    Untrusted = "untrusted": "The base holds a link or a tracked database, which a clone could have planted.",
    Frozen = "frozen": "A pin has frozen the base.",
    ReadOnly = "read_only": "The base cannot be written here.",
    Busy = "busy": "Another process holds the base or git's index.",
    CheckpointFailed = "checkpoint_failed": "A reader kept the write-ahead log from being emptied.",
    StoreDamaged = "store_damaged": "The database is corrupt, or its schema was altered.",
    SchemaTooNew = "schema_too_new": "A newer release wrote the database.",
    SqlRefused = "sql_refused": "The statement is not one valid, read-only query that ends in time.",
    NoRepository = "no_repository": "The call needs a git repository.",
    GitInProgress = "git_in_progress": "A merge, rebase, cherry-pick or revert is under way.",
    GitFailed = "git_failed": "Git reported an error, or could not be run.",
    GitTimeout = "git_timeout": "Git did not answer in time.",
    Unreadable = "unreadable": "A file cannot be parsed.",
    ConfigConflict = "config_conflict": "A host's configuration holds something of the same name that is not ours.",
    Io = "io": "The operating system refused a read or a write.",
    Internal = "internal": "Fieldbook has a defect.",
}

/// A refusal or a failure.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: Code,
    message: String,
    hint: String,
}

impl Error {
    pub(crate) fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::InvalidInput, message, hint)
    }

    pub(crate) fn internal(message: impl Display) -> Self {
        Self::new(
            Code::Internal,
            format!("internal error: {message}"),
            "Run `fieldbook doctor`, and report this with the call that caused it.",
        )
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let hint = match cause.kind() {
            StorageFull | QuotaExceeded => "Free some disk space, then run `fieldbook sync`.",
            _ if crate::platform::replace::is_held(cause) => {
                "Close any program that has it open, such as a Fieldbook server, and check its permissions."
            }
            PermissionDenied | ReadOnlyFilesystem => "Check the permissions of that path.",
            _ => "Check that path and its disk, then try again.",
        };
        Self::new(Code::Io, format!("cannot {action} {}: {cause}", path.display()), hint)
    }

    /// One refusal for all the failures of a batch, with the code of the first.
    pub(crate) fn gather(mut errors: Vec<Error>) -> Result<()> {
        if errors.len() <= 1 {
            return errors.pop().map_or(Ok(()), Err);
        }
        let mut hints: Vec<&str> = Vec::new();
        for error in errors.iter().take(OFFENDERS_NAMED) {
            if !hints.contains(&error.hint()) {
                hints.push(error.hint());
            }
        }
        let message = format!("{} problems: {}", errors.len(), name_offenders(&errors, "; "));
        Err(Self::new(errors[0].code, message, hints.join(" ")))
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// The stable code.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do next.
    pub fn hint(&self) -> &str {
        &self.hint
    }

    /// The refusal as MCP gives it: `{ok: false, code, error, hint}`.
    pub fn to_json(&self) -> Value {
        json!({"ok": false, "code": self.code.as_str(), "error": self.message, "hint": self.hint})
    }
}

/// Names the path and the action in an I/O error.
pub trait IoContext<T> {
    fn context(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, &cause))
    }
}

/// The first offenders by name, and a count of the rest.
pub fn offenders<T: Display>(all: &[T]) -> String {
    name_offenders(all, ", ")
}

fn name_offenders<T: Display>(all: &[T], separator: &str) -> String {
    let named: Vec<String> = all.iter().take(OFFENDERS_NAMED).map(T::to_string).collect();
    match all.len() - named.len() {
        0 => named.join(separator),
        rest => format!("{} and {rest} more ({} in all)", named.join(separator), all.len()),
    }
}

/// Up to three of `known` that `typed` may have meant, closest first.
pub fn near_misses<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let typed: String = typed.to_lowercase().chars().take(200).collect();
    let mut scored: Vec<(f64, &str)> = known
        .into_iter()
        .map(|candidate| {
            let lower = candidate.to_lowercase();
            let likeness = strsim::normalized_damerau_levenshtein(&typed, &lower);
            let is_part = typed.len() >= 3 && lower.contains(&typed);
            (if is_part { likeness.max(0.75) } else { likeness }, candidate)
        })
        .filter(|(likeness, _)| *likeness >= 0.6)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup_by_key(|(_, candidate)| *candidate);
    scored.into_iter().take(3).map(|(_, candidate)| candidate.to_owned()).collect()
}

/// A hint that offers the near misses, if there are any, before the general advice.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>, advice: &str) -> String {
    match near_misses(typed, known).as_slice() {
        [] => advice.to_owned(),
        near => format!("Did you mean {}? {advice}", near.join(" or ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_of_offenders_is_cut_and_counted() {
        let listed = offenders(&(1..=30).collect::<Vec<_>>());
        assert!(listed.ends_with("24, 25 and 5 more (30 in all)"), "{listed}");
    }

    #[test]
    fn near_misses_come_closest_first() {
        let known = ["decision.use-sqlite", "decision.use-sqlx", "risk.disk-full"];
        assert_eq!(near_misses("decision.use-sqlit", known), known[..2]);
        assert_eq!(near_misses("disk-full", known), ["risk.disk-full"]);
        assert!(near_misses("zebra", known).is_empty());
    }
}
