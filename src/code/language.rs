//! Which grammar reads a file.

/// A language that is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    TypeScript,
    Tsx,
    JavaScript,
    Python,
    Go,
    Java,
    C,
    Cpp,
    /// Read for its layout alone: its keys are no definitions.
    Json,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path).to_ascii_lowercase().as_str() {
            "rs" => Self::Rust,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "py" | "pyi" | "pyw" => Self::Python,
            "go" => Self::Go,
            "java" => Self::Java,
            "c" | "h" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "ipp" | "inl" => Self::Cpp,
            "json" => Self::Json,
            _ => return None,
        })
    }

    /// As [`Language::of`], but a `.h` file is told apart by what it holds.
    pub fn of_text(path: &str, text: &str) -> Option<Self> {
        let opens_cpp = |line: &str| {
            let openers = ["class ", "namespace ", "template", "public:", "private:", "using "];
            openers.iter().any(|opener| line.trim_start().starts_with(opener))
        };
        let is_cpp_header = extension(path) == "h" && (text.contains("std::") || text.lines().any(opens_cpp));
        if is_cpp_header { Some(Self::Cpp) } else { Self::of(path) }
    }

    /// One language for all those between whose files code moves unchanged.
    pub fn family(self) -> Self {
        match self {
            Self::TypeScript | Self::Tsx => Self::JavaScript,
            Self::Cpp => Self::C,
            other => other,
        }
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::JavaScript | Self::Json => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
        }
        .into()
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}
