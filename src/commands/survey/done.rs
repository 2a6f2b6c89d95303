//! The result of a write to the survey.

use std::panic::RefUnwindSafe;

use schemars::JsonSchema;
use serde::Serialize;

use crate::render::Output;

// A doc comment here would hide that of `T` in the schema.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}")]
pub struct Done<T> {
    /// Always true: a write that is refused gives an error.
    ok: bool,
    #[serde(flatten)]
    result: T,
}

impl<T> Done<T> {
    pub fn new(result: T) -> Self {
        Self { ok: true, result }
    }
}

impl<T: Serialize + JsonSchema + Send + Sync + RefUnwindSafe + 'static> Output for Done<T> {}
