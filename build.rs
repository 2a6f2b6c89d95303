//! Turns the vocabulary contract into calls of the `vocabulary!` macro in `src/model/vocabulary.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

const CONTRACT: &str = "contracts/conspectus-vocabulary.json";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CONTRACT}");
    // Windows gives a main thread an eighth of the stack that the limits on input were chosen for.
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        let flag = if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
    let contract: Value = serde_json::from_str(&fs::read_to_string(CONTRACT)?)?;
    let mut code = String::from("vocabulary! {\n");
    for (name, definition) in contract["enums"].as_object().ok_or("`enums` is not an object")? {
        let description = text(definition, "description")?;
        writeln!(code, "{} = {name:?}: {description:?} {{", type_name(name))?;
        for entry in definition["values"].as_array().ok_or("`values` is not a list")? {
            let (value, label) = (text(entry, "value")?, text(entry, "label")?);
            let (meaning, limit) = (text(entry, "meaning")?, text(entry, "cannot_justify")?);
            writeln!(code, "    {} = {value:?}: {label:?}, {meaning:?}, {limit:?};", type_name(value))?;
        }
        code.push_str("}\n");
    }
    code.push_str("}\n");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("vocabulary.rs"), code)?)
}

fn text<'a>(entry: &'a Value, key: &str) -> Result<&'a str, String> {
    entry[key].as_str().ok_or_else(|| format!("{CONTRACT}: no text under `{key}` in {entry}"))
}

/// `code-verified` gives `CodeVerified`.
fn type_name(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..].to_lowercase();
    name.split(['-', '_']).map(capitalised).collect()
}
