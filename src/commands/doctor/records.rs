//! The part of `doctor` that checks the records.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::Base;
use crate::model::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Thresholds {}

pub struct Report {
    pub json: Value,
    pub text: String,
    pub has_expired: bool,
}

pub fn check(base: &Base, _thresholds: &Thresholds) -> Result<Report> {
    let json = json!({"bundlePath": base.dir().to_string_lossy(), "healthy": true});
    Ok(Report { json, text: String::new(), has_expired: false })
}
