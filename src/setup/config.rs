//! Other programs' configuration files, edited in place so that comments and layout stay.

mod json;
mod toml;

use serde_json::Value;

pub use json::Json;
pub use toml::Toml;

/// Why a file cannot be read or edited, as a phrase that follows its name.
pub type Defect = String;

/// A parsed file. A path is a list of keys, with an array's index as text.
pub trait Config {
    /// The whole file as data.
    fn value(&self) -> Value;

    /// Sets the value at `path`, making the objects that lead to it.
    fn set(&mut self, path: &[&str], value: &Value) -> Result<(), Defect>;

    /// Removes the value at `path`, and each container that this leaves with nothing in it.
    fn remove(&mut self, path: &[&str]);

    /// The file's text; empty if nothing is left of it.
    fn text(&self) -> String;
}

fn wrong_shape(path: &[&str], expected: &str) -> Defect {
    match path {
        [] => format!("does not hold {expected}"),
        path => format!("has something other than {expected} under `{}`", path.join(".")),
    }
}
