//! SARIF 2.1.0, the format in which analysers and code hosts exchange results.

mod read;
mod write;

pub use read::{Alert, read};
pub use write::{Exported, write};
