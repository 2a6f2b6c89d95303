//! The only place that knows the operating system.
//!
//! Each file has one job, and no signature names a type of one system, so a port changes this folder alone.
//! What the standard library does alike everywhere, such as reading a file, is not wrapped.

pub mod child;
pub mod links;
pub mod lock;
pub mod parallel;
pub mod paths;
pub mod permissions;
pub mod process;
pub mod replace;
pub mod stamp;
pub mod stdio;
pub mod sync;
pub mod user;
pub mod watch;

/// The flag without which Windows opens no folder.
#[cfg(windows)]
const BACKUP_SEMANTICS: u32 = 0x0200_0000;
