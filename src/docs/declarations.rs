//! Tells a line that introduces a name from one that only uses it.
//!
//! Code also holds the names of libraries, commands and local variables. Those come and go without making a
//! document wrong. This goes by the shape of one line, so that it serves for any language and for settings.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

/// How a line introduces a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declaration {
    /// As a key, a whole string or an environment variable. In a test or an example that may be sample data.
    Value,
    /// As a function, a type, a constant or the like.
    Definition,
}

// In the shapes, one of these stands for the name.
const WORD: &str = "§w";
/// `retry_limit`, `retryLimit` or `retry-limit`.
const COMPOUND: &str = "§c";
/// `RetryLimit`.
const CAMEL_CASE: &str = "§T";
/// `Limit`.
const CAPITALISED: &str = "§W";
/// `RETRY_LIMIT`.
const CONSTANT: &str = "§K";

const DEFINITIONS: [&str; 10] = [
    // After a keyword.
    r"^[\w\s()#@]*\b(?i:fn|def|func|fun|function\*?|sub|class|struct|enum|union|trait|interface|protocol|type|typealias|record|object|mod|module|namespace|define|macro_rules!|table|exists|view)\s+(self\.)?§.\s*($|[^\w\s.,]|extends|implements)",
    r"^#\s*define\s+§",
    // A Go method.
    r"^func\s*\([^)]*\)\s*§",
    // A binding at the top of a file, and a constant anywhere.
    r"^([\w()]+\s+)*(const|static|let|var|val)\s+(mut\s+)?§",
    r"^\s*([\w()]+\s+)*§[KTW]\s*(:[^:=]+)?=[^=>]",
    // A member with a modifier.
    r"^\s*(pub|public|private|protected|internal|static|readonly|export|async|override)\b[^=.\x22']*§.\??\s*[:=;(<{]",
    r"^\s*(self|this)\.§.\s*(:[^=]+)?=[^=]",
    // A function or a method without a keyword.
    r"^\s*([\w<>\[\]*&:,]+\s+)*[*&]*(\w+::)?§.\s*\(([^;=]*\)[^;=()]*\{|[^;]*\)\s*\{.*\}\s*$)",
    r"^(\w+[\s*&]+)+(\w+::)?§.\(",
    // A Go field.
    r"^\t+§[TW]\s+[*\[\]\w.]+\s*($|`|//)",
];

const VALUES: [&str; 7] = [
    // A key, a field, or a target of a makefile.
    r"^\s*[\x22']?§.[\x22']?\??:($|[^:/=])",
    r"^(\[(\w+\.)*)?§.\s*[=\]]",
    // An enum's variant.
    r"^\s+§[KTW]\s*(,|\{|\(.*\),)\s*$",
    // A whole string, and a flag where it is declared.
    r"[\x22']§[cTK][\x22']",
    r"[\x22'](-\w, )?--§.([\x22'=]| [<\[])",
    r"^\s*(-\w\s*\|\s*)?--§.(=\*)?\)",
    // An environment variable.
    r"(\$\{?|env\.|ENV\s+)§K",
];

/// Comments and imports.
const NO_DECLARATIONS: [&str; 2] = [r"^\s*(//|/\*|\*\s|#\s|--\s)", r"^\s*(import|from|use)\s"];
/// Statements that look like a function's head.
const NO_DEFINITIONS: [&str; 1] =
    [r"^\s*(async\s+)?(return|await|new|if|else|while|for|switch|match|with)\s"];

static SHAPES: LazyLock<[RegexSet; 4]> = LazyLock::new(|| {
    let shapes: [&[&str]; 4] = [&DEFINITIONS, &VALUES, &NO_DECLARATIONS, &NO_DEFINITIONS];
    // Classes of ASCII alone compile much sooner.
    shapes.map(|shapes| RegexSetBuilder::new(shapes).unicode(false).build().expect("the patterns are valid"))
});

/// How `line` introduces the whole word `name`, if it does.
pub fn declaration(line: &str, name: &str) -> Option<Declaration> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let sides = line.match_indices(name).map(|(at, _)| (&line[..at], &line[at + name.len()..]));
    let whole = sides.filter(|(before, after)| !before.ends_with(is_part) && !after.starts_with(is_part));
    whole
        .filter_map(|(before, after)| of_shape(&format!("{before}{}{after}", placeholder(name)).into_bytes()))
        .max()
}

fn of_shape(line: &[u8]) -> Option<Declaration> {
    let [definitions, values, no_declarations, no_definitions] = &*SHAPES;
    if no_declarations.is_match(line) {
        None
    } else if definitions.is_match(line) && !no_definitions.is_match(line) {
        Some(Declaration::Definition)
    } else {
        values.is_match(line).then_some(Declaration::Value)
    }
}

fn placeholder(name: &str) -> &'static str {
    let has_inner_capital = name.chars().skip(1).any(|c| c.is_ascii_uppercase());
    match name.starts_with(|c: char| c.is_ascii_uppercase()) {
        true if !name.contains(|c: char| c.is_ascii_lowercase()) => CONSTANT,
        true if has_inner_capital => CAMEL_CASE,
        true => CAPITALISED,
        _ if has_inner_capital || name.contains(['_', '-']) => COMPOUND,
        _ => WORD,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each line the name stands between « and ».
    fn assert_all(expected: Option<Declaration>, lines: &[&str]) {
        for line in lines {
            let name = line.split(['«', '»']).nth(1).unwrap();
            assert_eq!(declaration(&line.replace(['«', '»'], ""), name), expected, "{line}");
        }
    }

    #[test]
    fn definitions_are_known_in_many_languages() {
        assert_all(
            Some(Declaration::Definition),
            &[
                "pub(crate) async fn «load»() {",
                "    def «load_all»(self):",
                "class «Store»(Base):",
                "  def self.«find»",
                "func (s *Store) «Open»(path string) error {",
                "export const «loadAll» = () => {",
                "«MAX_SIZE» = 3",
                "    pub «retry_limit»: u32,",
                "    public static List<Row> «loadAll»(int n) {",
                "  «loadAll»(n: number): Row[] {",
                "static int *«load_all»(void)",
                "#define «MAX_SIZE» 3",
                "\t«RetryLimit» int `json:\"n\"`",
                "«load_all»() {",
                "        self.«retry_limit» = 3",
                "CREATE TABLE IF NOT EXISTS «old_rows» (",
            ],
        );
    }

    #[test]
    fn settings_flags_and_variables_are_values() {
        assert_all(
            Some(Declaration::Value),
            &[
                "«retry_limit» = 3",
                "    «retry_limit»: int = 3",
                "  \"«lint»\": \"eslint .\",",
                "«docs»: build",
                "parser.add_argument(\"--«verbose»\")",
                "  .option('-d, --«dry-run» <n>')",
                "    if os.getenv(\"«API_KEY»\"):",
                "const key = process.env.«API_KEY»;",
                "  --«force»)",
            ],
        );
    }

    #[test]
    fn uses_comments_and_local_variables_are_neither() {
        assert_all(
            None,
            &[
                "    total.«toLocaleString»()",
                "    let «row_count» = 3;",
                "    «row_count» = 3",
                "// fn «load»() {",
                "import type «Row» from './row'",
                "    if «is_ready»(x) {",
                "run: uv sync --«all-extras»",
                "print(\"«Done»\")",
                "        «retry_limit»=3,",
                "    return «load_all»(x)",
                "# \"«retry_limit»\" is gone",
            ],
        );
    }
}
