//! Which lines of markdown lie in a fenced code block.

/// Each line with its byte offset, and whether it belongs to a fenced block, the fences included.
pub fn lines(markdown: &str) -> impl Iterator<Item = (usize, &str, bool)> {
    let mut open: Option<(char, usize)> = None;
    let mut next_offset = 0;
    markdown.split('\n').map(move |line| {
        let offset = next_offset;
        next_offset += line.len() + 1;
        let was_open = open.is_some();
        open = match (open, fence(line)) {
            (None, Some((mark, length, info))) if !(mark == '`' && info.contains('`')) => {
                Some((mark, length))
            }
            (Some((opener, least)), Some((mark, length, ""))) if mark == opener && length >= least => None,
            _ => open,
        };
        (offset, line, was_open || open.is_some())
    })
}

/// A fence's character, its length and what follows it.
fn fence(line: &str) -> Option<(char, usize, &str)> {
    let line = line.trim_ascii();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let length = line.len() - info.len();
    (length >= 3).then_some((mark, length, info))
}
