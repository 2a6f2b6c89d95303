//! The languages that are parsed. Each file holds all that is particular to one.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod json;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;
mod toml;
mod yaml;

use super::syntax::keys::ReadData;
use super::syntax::language::Language;
use super::text::extension;

const LANGUAGES: &[Language] = &[
    c::C,
    c::CPP,
    csharp::CSHARP,
    go::GO,
    java::JAVA,
    javascript::JAVASCRIPT,
    javascript::TSX,
    javascript::TYPESCRIPT,
    json::JSON,
    kotlin::KOTLIN,
    php::PHP,
    python::PYTHON,
    ruby::RUBY,
    rust::RUST,
    shell::SHELL,
    swift::SWIFT,
];

/// The data files in which a symbol is a key, by extension.
const DATA_FORMATS: &[(&str, ReadData)] = &[
    ("json", json::read),
    ("jsonc", json::read),
    ("toml", toml::read),
    ("yaml", yaml::read),
    ("yml", yaml::read),
];

impl Language {
    /// The language of a file, by its extension.
    pub fn of(path: &str) -> Option<Self> {
        Self::with_extension(extension(path))
    }

    /// As [`Language::of`], but the text decides where an extension serves two languages, as `.h` does.
    pub fn of_text(path: &str, text: &str) -> Option<Self> {
        Self::of(path).map(|language| language.rules.dialect(extension(path), text).unwrap_or(language))
    }

    /// The language that a Markdown code block names, in full or by an extension.
    pub fn named(name: &str) -> Option<Self> {
        LANGUAGES
            .iter()
            .copied()
            .find(|language| language.name == name)
            .or_else(|| Self::with_extension(name))
    }

    fn with_extension(extension: &str) -> Option<Self> {
        let has_it =
            |language: &Language| language.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension));
        LANGUAGES.iter().copied().find(has_it)
    }
}

/// Code is followed only between files for which this is the same.
pub fn family(path: &str) -> Option<&'static str> {
    Language::of(path).map(|language| language.family)
}

/// What reads the keys of this file, if it is a data file.
pub fn data_reader(path: &str) -> Option<ReadData> {
    DATA_FORMATS.iter().find(|(own, _)| own.eq_ignore_ascii_case(extension(path))).map(|(_, read)| *read)
}
