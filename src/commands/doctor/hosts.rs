//! The part of `doctor` that checks how agent hosts are set up.

use crate::base::Problem;
use crate::commands::Context;
use crate::model::Result;

pub fn check(_cx: &Context, _fix: bool) -> Result<Vec<Problem>> {
    Ok(Vec::new())
}
