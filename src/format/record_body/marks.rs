//! The places in a body at which a block may start, as a markdown reader sees them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use super::{RELATES, Role};

/// How many blocks that are never closed are looked past. Each costs a further reading of the text.
const MOST_RECOVERIES: usize = 32;

/// A heading of the top two levels, a link to a related record or a footnote.
pub struct Mark {
    pub role: Role,
    /// Its whole lines, without the last line end.
    pub span: Range<usize>,
}

/// A code fence or an HTML block that takes in all that follows it.
pub struct Unclosed {
    start: usize,
    /// The line that would close it.
    pub closer: String,
}

/// The marks in order. A block that is never closed ends at the first mark in it.
pub fn find(text: &str) -> Vec<Mark> {
    let (mut marks, mut from) = (Vec::new(), 0);
    for _ in 0..MOST_RECOVERIES {
        let rest = &text[from..];
        let shifted = |Mark { role, span }| Mark { role, span: span.start + from..span.end + from };
        marks.extend(visible(rest).into_iter().map(shifted));
        let Some(open) = unclosed(rest) else { break };
        let mut inside = lines(rest).filter(|(span, _)| span.start > open.start);
        let Some((span, _)) = inside.find(|(_, line)| role_of(line).is_some()) else { break };
        from += span.start;
    }
    marks
}

/// The marks that lie in no code block or comment.
pub fn visible(text: &str) -> Vec<Mark> {
    let (mut marks, mut covered, mut depth) = (Vec::new(), Vec::new(), 0);
    for (event, span) in Parser::new(text).into_offset_iter() {
        let Event::Start(tag) = event else {
            depth -= usize::from(matches!(event, Event::End(_)));
            continue;
        };
        let start = || text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        match tag {
            Tag::Heading { level, .. } if depth == 0 && level <= HeadingLevel::H2 => {
                let span = start()..text[..span.end].trim_end().len();
                covered.push(span.clone());
                marks.push(Mark { role: Role::Section(heading_name(&text[span.clone()])), span });
            }
            Tag::CodeBlock(_) => covered.push(span),
            // People write a heading straight under `</details>`, and mean it.
            Tag::HtmlBlock if html_closer(&text[span.clone()]).is_some() => covered.push(span),
            _ => {}
        }
        depth += 1;
    }
    let mut covered = covered.into_iter().peekable();
    for (span, line) in lines(text) {
        while covered.next_if(|block| block.end <= span.start).is_some() {}
        if covered.peek().is_none_or(|block| block.start > span.start) {
            marks.extend(role_of(line).map(|role| Mark { role, span }));
        }
    }
    marks.sort_by_key(|mark| mark.span.start);
    marks
}

pub fn unclosed(text: &str) -> Option<Unclosed> {
    let followed = format!("{text}\n\nnext");
    let starts = Parser::new(&followed).into_offset_iter().filter_map(|(event, span)| match event {
        Event::Start(tag) => Some((tag, span)),
        _ => None,
    });
    let (tag, span) = starts.last()?;
    let block = followed[span.clone()].trim_start();
    let closer = match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
            block.chars().take_while(|mark| block.starts_with(*mark)).collect()
        }
        Tag::HtmlBlock => html_closer(block)?.to_owned(),
        _ => return None,
    };
    Some(Unclosed { start: span.start, closer })
}

/// What ends an HTML block that a blank line does not end.
fn html_closer(block: &str) -> Option<&'static str> {
    let rest = block.trim_start().strip_prefix('<')?;
    let name = rest.split(|c: char| c.is_whitespace() || c == '>').next()?;
    let elements = ["</pre>", "</script>", "</style>", "</textarea>"];
    let others = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
    elements
        .into_iter()
        .find(|closer| closer[2..closer.len() - 1].eq_ignore_ascii_case(name))
        .or_else(|| others.into_iter().find(|(opener, _)| rest.starts_with(opener)).map(|(_, closer)| closer))
}

fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start..start + line.len(), line))
    })
}

/// The block that this line starts, in the form in which we write one.
fn role_of(line: &str) -> Option<Role> {
    if line.starts_with("## ") {
        return Some(Role::Section(heading_name(line)));
    }
    if let Some((_, target)) = line.strip_prefix(RELATES).and_then(|rest| rest.split_once("](")) {
        return target.trim_end().strip_suffix(".md).").filter(|id| !id.contains(' ')).map(|_| Role::Related);
    }
    Some(Role::Footnote(line.strip_prefix("[^")?.split_once("]:")?.0.to_owned()))
}

/// A heading without its underline or its `#` signs.
fn heading_name(heading: &str) -> String {
    if let Some((name, _underline)) = heading.rsplit_once('\n') {
        return name.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    let name = heading.trim().trim_start_matches('#');
    let unclosed = name.trim_end_matches('#');
    if unclosed.ends_with([' ', '\t']) { unclosed } else { name }.trim().to_owned()
}
