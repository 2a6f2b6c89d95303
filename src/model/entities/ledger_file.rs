//! The rows of the file ledger, and how each stands to the tree.

use super::declare::entity;
use super::{Id, Subsystem, SurveyItem};
use crate::model::vocabulary::{FileClassification, FileStanding};

entity! {
    /// One file in one subsystem's ledger. Its id is `<subsystem>:<path>`.
    LedgerFile = File {
        set subsystem_id: Id<Subsystem>,
        set file_path: String,
        set classification: FileClassification,
        set why_in_scope: Option<String>,
        /// Why it was last classified.
        stamp reason: Option<String>,
        stamp examined_blob: Option<String>,
        stamp examined_sha: Option<String>,
    }
}

impl SurveyItem for LedgerFile {
    fn subsystem_id(&self) -> Option<&Id<Subsystem>> {
        Some(&self.subsystem_id)
    }
}

impl FileStanding {
    /// The standing of one ledger row, given the blob that the tree now has at its path. That is an error
    /// where this clone cannot say.
    pub fn of<E>(
        classification: FileClassification,
        examined_blob: Option<&str>,
        present_blob: Result<Option<String>, E>,
    ) -> Self {
        match (classification, present_blob) {
            (exempt, _) if exempt.is_exempt() => Self::Excluded,
            (_, Err(_)) => Self::Unknown,
            (_, Ok(None)) => Self::Absent,
            (FileClassification::Examined, Ok(blob)) if blob.as_deref() == examined_blob => Self::Examined,
            (FileClassification::Examined, _) => Self::ExaminedStale,
            _ => Self::ScopedUnread,
        }
    }

    /// The standing of a file whose owners give it these, and the one whose authority it has.
    pub fn joint(owners: &[Self]) -> (Self, Self) {
        let weakest = owners.iter().copied().min().unwrap_or(Self::Unledgered);
        (if owners.iter().all(|owner| *owner == weakest) { weakest } else { Self::Mixed }, weakest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn owners_that_differ_give_the_weakest_authority() {
        use FileStanding::{Examined, Mixed, ScopedUnread, Unledgered};
        assert_eq!(FileStanding::joint(&[]), (Unledgered, Unledgered));
        assert_eq!(FileStanding::joint(&[Examined, Examined]), (Examined, Examined));
        assert_eq!(FileStanding::joint(&[Examined, ScopedUnread]), (Mixed, ScopedUnread));
    }
}
