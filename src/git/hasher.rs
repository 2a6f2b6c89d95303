//! Blob ids, worked out without git and on any thread.

use std::io::{self, Read};
use std::sync::OnceLock;

use super::{Git, Layout};

/// Hashes content as one repository does, or with SHA-1 where there is none.
pub struct BlobHasher {
    layout: Option<Layout>,
    uses_sha256: OnceLock<bool>,
}

impl BlobHasher {
    pub fn new(git: Option<&Git>) -> Self {
        Self { layout: git.map(|git| git.layout.clone()), uses_sha256: OnceLock::new() }
    }

    pub fn id(&self, content: &[u8]) -> String {
        if self.uses_sha256() {
            super::hash_blob::<sha2::Sha256>(content)
        } else {
            super::sha1_blob_id(content)
        }
    }

    /// The id of content that is too large to hold in memory.
    pub fn id_of_stream(&self, size: u64, content: impl Read) -> io::Result<String> {
        if self.uses_sha256() {
            stream::<sha2::Sha256>(size, content)
        } else {
            stream::<sha1::Sha1>(size, content)
        }
    }

    fn uses_sha256(&self) -> bool {
        let format = || self.layout.as_ref()?.config("extensions", "objectformat");
        *self.uses_sha256.get_or_init(|| format().is_some_and(|format| format == "sha256"))
    }
}

fn stream<D: sha2::Digest>(size: u64, mut content: impl Read) -> io::Result<String> {
    let mut digest = D::new().chain_update(format!("blob {size}\0"));
    let mut buffer = vec![0; 1 << 16];
    loop {
        match content.read(&mut buffer)? {
            0 => return Ok(hex::encode(digest.finalize())),
            count => digest.update(&buffer[..count]),
        }
    }
}
