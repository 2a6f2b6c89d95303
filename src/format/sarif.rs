//! SARIF 2.1.0, the format in which analysers and code hosts exchange results.

mod read;
mod write;

pub use read::{Alert, LeftOut, Region, Run, Unit, read};
pub use write::{Exported, MOST_RESULTS, write};
