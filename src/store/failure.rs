//! Where SQLite's errors become ours.

use rusqlite::ErrorCode;

use crate::model::{Code, Error};

pub fn damaged(fact: impl std::fmt::Display) -> Error {
    Error::new(
        Code::StoreDamaged,
        format!("memory.db is damaged: {fact}"),
        "Run `fieldbook doctor --fix`: it moves the file aside and builds a new one from the log.",
    )
}

pub fn rolled_back() -> Error {
    let hint = "Check the free disk space, then run `fieldbook sync`.";
    Error::new(Code::Io, "SQLite had to give up a change to memory.db", hint)
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        let refused = |code, hint| Error::new(code, format!("cannot use memory.db: {cause}"), hint);
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                refused(Code::Busy, "Close any other program that is writing to it, then try again.")
            }
            Some(ErrorCode::DiskFull) => {
                refused(Code::Io, "Free some disk space, then run `fieldbook sync`.")
            }
            Some(
                ErrorCode::SystemIoFailure
                | ErrorCode::CannotOpen
                | ErrorCode::ReadOnly
                | ErrorCode::PermissionDenied
                | ErrorCode::OutOfMemory
                | ErrorCode::FileLockingProtocolFailed,
            ) => {
                refused(Code::Io, "Check the free space and the permissions of the base's `.local/` folder.")
            }
            _ => damaged(cause),
        }
    }
}
