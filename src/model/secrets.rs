//! Private keys and access tokens, which must not reach a log that is never erased.

use memchr::memmem;

/// A token is one of the prefixes, then at least `length` letters, digits and `punctuation`.
struct Form {
    kind: &'static str,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    length: usize,
}

const fn form(
    kind: &'static str,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    length: usize,
) -> Form {
    Form { kind, prefixes, punctuation, length }
}

const FORMS: &[Form] = &[
    form("an AWS access key", &["AKIA", "ASIA"], "", 16),
    form("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "", 36),
    form("a GitHub token", &["github_pat_"], "_", 60),
    form("a GitLab token", &["glpat-"], "_-", 20),
    form("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], "-", 30),
    form("a Stripe key", &["sk_live_", "rk_live_"], "", 24),
    form("an Anthropic key", &["sk-ant-"], "_-", 40),
    form("an OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], "_-", 40),
    form("an OpenAI key", &["sk-"], "", 48),
    form("a Google API key", &["AIza"], "_-", 35),
    form("an npm token", &["npm_"], "", 36),
    form("a PyPI token", &["pypi-AgE"], "_-", 50),
    form("a Hugging Face token", &["hf_"], "", 34),
    form("an age key", &["AGE-SECRET-KEY-1"], "", 58),
];

/// Fewer different characters than this make a placeholder, such as a row of `x`.
const LEAST_VARIETY: u32 = 8;

/// The shortest line of base64 that counts as the content of a key.
const KEY_LINE_BYTES: usize = 40;

/// How far after its first line a key's content starts, at most. Encrypted keys have headers there.
const KEY_HEADER_BYTES: usize = 300;

/// The kind of the first secret in `text`, with its article: "a private key". The text may be JSON.
pub fn find(text: &str) -> Option<&'static str> {
    if holds_private_key(text.as_bytes()) {
        return Some("a private key");
    }
    let is_in_text = |form: &&Form| {
        form.prefixes.iter().any(|prefix| {
            memmem::find_iter(text.as_bytes(), prefix).any(|start| {
                starts_word(&text[..start]) && form.fits(&text.as_bytes()[start + prefix.len()..])
            })
        })
    };
    FORMS.iter().find(is_in_text).map(|form| form.kind)
}

fn starts_word(before: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || ["\\n", "\\t"].iter().any(|escape| before.ends_with(escape))
}

impl Form {
    fn fits(&self, rest: &[u8]) -> bool {
        let Some(token) = rest.get(..self.length) else { return false };
        let is_allowed = |b: &u8| b.is_ascii_alphanumeric() || self.punctuation.as_bytes().contains(b);
        let is_aws = self.prefixes[0] == "AKIA";
        let is_longer = rest.get(self.length).is_some_and(is_allowed);
        token.iter().all(is_allowed)
            && !(is_aws && (is_longer || token.iter().any(u8::is_ascii_lowercase)))
            && looks_random(token)
    }
}

/// Tells a real token from a placeholder, a vendor's example or hyphenated words.
fn looks_random(token: &[u8]) -> bool {
    let variety = token.iter().fold(0u128, |seen, byte| seen | 1 << (byte & 0x7F)).count_ones();
    variety >= LEAST_VARIETY
        && token.iter().any(|b| b.is_ascii_digit() || b.is_ascii_uppercase())
        && memmem::find(&token.to_ascii_uppercase(), b"EXAMPLE").is_none()
}

/// A PEM or PGP header that key material follows. Code or prose that only names the header has none.
fn holds_private_key(text: &[u8]) -> bool {
    let is_base64 = |b: &u8| b.is_ascii_alphanumeric() || b"+/".contains(b);
    memmem::find_iter(text, "PRIVATE KEY").any(|start| {
        let before = &text[start.saturating_sub(30)..start];
        let after = &text[start + "PRIVATE KEY".len()..text.len().min(start + KEY_HEADER_BYTES)];
        // A run of one letter is what is left of an escaped line end.
        let runs = after.split(|b| !is_base64(b)).filter(|run| run.len() > 1);
        memmem::find(before, b"-BEGIN ").is_some()
            && runs.enumerate().any(|(index, run)| is_key_line(run, index == 0))
    })
}

/// A digest is hexadecimal. A path or a long name has few capitals, where two fifths of a key's characters are.
fn is_key_line(run: &[u8], follows_header: bool) -> bool {
    let capitals = run.iter().filter(|b| b.is_ascii_uppercase()).count();
    run.len() >= KEY_LINE_BYTES
        && looks_random(run)
        && !run[1..].iter().all(u8::is_ascii_hexdigit)
        && (follows_header || capitals * 5 >= run.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(length: usize) -> String {
        let mut random = fastrand::Rng::with_seed(7);
        (0..length).map(|_| random.alphanumeric().to_ascii_uppercase()).collect()
    }

    #[test]
    fn every_form_is_found_in_prose_and_in_json() {
        for form in FORMS {
            for prefix in form.prefixes {
                let text = format!("The key is\n{prefix}{}.", noise(form.length));
                assert_eq!(find(&text), Some(form.kind), "{prefix}");
                assert_eq!(find(&serde_json::to_string(&text).unwrap()), Some(form.kind), "{prefix}");
                assert_eq!(find(&format!("{prefix}{}", noise(form.length - 1))), None, "{prefix}");
            }
        }
    }

    #[test]
    fn a_private_key_needs_content() {
        let header = format!("-----BEGIN OPENSSH {}-----", "PRIVATE KEY");
        assert_eq!(find(&format!("{header}\n{}\n", noise(64))), Some("a private key"));
        assert_eq!(find(&format!("if pem.starts_with(\"{header}\") {{ load(pem) }}")), None);
        let encrypted =
            format!("{header}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n{}", noise(64));
        assert_eq!(find(&serde_json::to_string(&encrypted).unwrap()), Some("a private key"));
        for near in [&crate::model::ids::sha256("a"), "src/main/java/org/acme/security/PemKeyLoader2"] {
            assert_eq!(find(&format!("Files start with {header}; see {near}")), None, "{near}");
        }
    }

    #[test]
    fn placeholders_and_prose_raise_no_alarm() {
        let harmless = [
            format!("ghp_{}", "x".repeat(36)),
            format!("AKIA{}EXAMPLE", noise(9)),
            format!("risk-{}", noise(48)),
            "sk-ant-keys-are-rotated-by-the-platform-team-every-quarter".into(),
            "ASIAPacificRegionHandler2".into(),
        ];
        for text in harmless {
            assert_eq!(find(&text), None, "{text}");
        }
    }
}
