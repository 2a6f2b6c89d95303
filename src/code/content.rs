//! What the bytes of a file turn out to be: text, something that is no text, or a filter's placeholder.

use std::sync::Arc;

use super::source::Source;
use super::text::is_binary;
use crate::model::{Code, Error, Result, encoding};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\n";
const MAX_LFS_POINTER_BYTES: usize = 1024;
const GIT_CRYPT: &[u8] = b"\0GITCRYPT\0";

#[derive(Clone, Debug)]
pub enum Content {
    Text(Arc<Source>),
    /// Cannot be compared line by line. The words complete "the file is ...".
    Opaque(&'static str),
    Placeholder(Placeholder),
}

impl Content {
    pub const BINARY_CAUSE: &str = "binary";
    pub const TOO_LARGE: Self = Self::Opaque("larger than 4 MiB");

    /// `bytes` must have LF line ends.
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        if let Some(placeholder) = Placeholder::of(&bytes) {
            Self::Placeholder(placeholder)
        } else if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = bytes[..] {
            match encoding::decode(&bytes) {
                Ok(text) if !text.contains('\0') => {
                    Self::Text(Arc::new(Source::new(path, text.into_owned().into())))
                }
                _ => Self::Opaque("UTF-32, or UTF-16 that is not valid"),
            }
        } else if is_binary(&bytes) {
            Self::Opaque(Self::BINARY_CAUSE)
        } else {
            Self::Text(Arc::new(Source::new(path, bytes)))
        }
    }

    pub fn into_text(self) -> Option<Arc<Source>> {
        match self {
            Self::Text(source) => Some(source),
            Self::Opaque(_) | Self::Placeholder(_) => None,
        }
    }
}

/// Bytes that a filter leaves in place of a file's content.
#[derive(Clone, Copy, Debug)]
pub enum Placeholder {
    LfsPointer,
    Locked,
}

impl Placeholder {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        lfs_id(bytes).map(|_| Self::LfsPointer).or(bytes.starts_with(GIT_CRYPT).then_some(Self::Locked))
    }

    pub fn error(self, path: &str) -> Error {
        let (fact, hint) = match self {
            Self::LfsPointer => ("an LFS pointer whose content is not in this clone", "Run `git lfs pull`."),
            Self::Locked => ("encrypted, and this clone is locked", "Run `git-crypt unlock`."),
        };
        Error::new(Code::Unreadable, format!("{path} is {fact}"), hint)
    }
}

pub fn refuse_placeholder(path: &str, content: &Content) -> Result<()> {
    if let Content::Placeholder(placeholder) = content { Err(placeholder.error(path)) } else { Ok(()) }
}

/// The id of the object for which `bytes` are an LFS pointer.
pub fn lfs_id(bytes: &[u8]) -> Option<&str> {
    let rest = bytes.strip_prefix(LFS_POINTER).filter(|_| bytes.len() < MAX_LFS_POINTER_BYTES)?;
    let id = str::from_utf8(rest).ok()?.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    Some(id).filter(|id| id.len() >= 4 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
