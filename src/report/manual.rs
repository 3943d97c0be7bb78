//! What the manual says of each code, so that it is written once.

const CODES: &str = include_str!("../../docs/codes.md");

/// The paragraph under a code's heading, on one line.
pub(super) fn explanation(code: &str) -> Option<String> {
    let heading = format!("### `{code}`");
    let section = CODES.lines().skip_while(|line| *line != heading).skip(2);
    let paragraph: Vec<_> = section.take_while(|line| !line.is_empty()).collect();
    (!paragraph.is_empty()).then(|| paragraph.join(" "))
}
