//! A dotted key in JSON, YAML or TOML.

use super::symbols::meant;
use super::{Project, symbol, verdict};

const JSON: &str = r#"{
  // A comment.
  "version": "1.0.0",
  "scripts": {
    "test:unit": "run", "version": "sync"
  },
  "dependencies": {
    "lodash.merge": "^4"
  },
  "files": ["a", "b"]
}
"#;
const YAML: &str = "defaults: &defaults
  retries: 3
jobs:
  build:
    <<: *defaults
    steps:
    - run: |
        make

    - uses: cache
    empty:
  # About test.
  test: {retries: 1,
    }
";
const TOML: &str = "[package]
name = \"a\"
lints.rust.unsafe = \"forbid\"

[dependencies]
serde = { version = \"1\", features = [
  \"derive\",
] }

[[bin]]
name = \"b\"
[profile.release]
lto = true
";

#[test]
fn a_key_cites_its_value() {
    let cases = [
        ("a.json", JSON, "version", "3"),
        ("a.json", JSON, "scripts", "4-6"),
        ("a.json", JSON, "scripts.test:unit", "5"),
        ("a.json", JSON, "dependencies.\"lodash.merge\"", "8"),
        ("a.json", JSON, "files[1]", "10"),
        ("a.json", JSON, "dependencies.version", ""),
        ("a.yml", YAML, "jobs.build", "4-11"),
        ("a.yml", YAML, "jobs.build.steps.0", "7-8"),
        ("a.yml", YAML, "steps[1].uses", "10"),
        ("a.yml", YAML, "jobs.build.empty", "11"),
        ("a.yml", YAML, "jobs.test", "13-14"),
        ("a.yml", YAML, "cache", "10"),
        ("a.toml", TOML, "package", "1-3"),
        ("a.toml", TOML, "package.lints.rust", "3"),
        ("a.toml", TOML, "dependencies.serde", "6-8"),
        ("a.toml", TOML, "bin[0].name", "11"),
        ("a.toml", TOML, "profile", "12-13"),
    ];
    for (path, text, key, lines) in cases {
        assert_eq!(meant(path, text, key), lines, "{key}");
    }
}

#[test]
fn only_a_change_of_the_value_is_drift() {
    let cases = [
        ("a.json", JSON, "dependencies", "1.0.0", "1.1.0", "intact"),
        ("a.json", JSON, "dependencies", "^4", "^5", "changed"),
        ("a.json", JSON, "scripts.version", "\"run\"", "\"go\"", "reformatted"),
        ("a.json", JSON, "files", "]\n", "],\n  \"private\": true\n", "reformatted"),
        ("a.json", JSON, "dependencies.lodash.merge", "\"dependencies", "\"devDependencies", "gone"),
        ("a.json", JSON, "version", "\"files\"", "files\"", "unknown"),
        ("a.yml", YAML, "jobs.build", "retries: 3", "retries: 4", "changed"),
        ("a.yml", YAML, "jobs.build", "retries: 1", "retries: 4", "intact"),
        ("a.yml", YAML, "jobs.build", "cache", "'cache' # Fast.", "reformatted"),
        ("a.yml", YAML, "defaults.retries", "3", "'3'", "changed"),
        ("a.toml", TOML, "dependencies", "\n[[bin]]", "log = \"1\"\n[[bin]]", "changed"),
        ("a.toml", TOML, "dependencies", "lto = true", "[dependencies.log]", "changed"),
        ("a.toml", TOML, "dependencies.serde.version", "derive", "rc", "intact"),
        ("a.toml", TOML, "profile.release.lto", "name = \"b\"\n", "", "moved"),
    ];
    for (path, text, key, from, to, state) in cases {
        let found = verdict(path, text, symbol(key), &text.replace(from, to));
        assert!(found.starts_with(state), "{key} with {to:?} is {found}");
    }
}

#[test]
fn a_key_that_is_missing_or_ambiguous_is_refused() {
    let project = Project::with("a.toml", "[a]\nname = 1\n[b]\nname = 2\n");
    let missing = project.cite("a.toml", symbol("a.nane")).unwrap_err();
    assert_eq!(missing.message(), "a.toml has no key a.nane");
    assert!(missing.hint().contains("a.name"));
    let ambiguous = project.cite("a.toml", symbol("name")).unwrap_err();
    assert_eq!(ambiguous.message(), "a.toml has 2 definitions of name: a.name (2), b.name (4)");
}
