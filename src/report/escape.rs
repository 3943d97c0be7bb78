//! Keeps users' text from steering what displays it.

use std::borrow::Cow;

/// The text on one line, with every character that could steer a terminal or reorder what a reader
/// sees written as an escape, such as `\n` or `\u{202e}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

fn steers(c: char) -> bool {
    let is_bidirectional = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // The last two are not characters at all, and XML refuses them.
    c.is_control()
        || is_bidirectional
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// The first `limit` characters of a text, and an ellipsis if there are more.
pub(super) fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_steering_characters_are_escaped() {
        assert_eq!(visible("a\x1b[2J\u{9b}\n\u{202e}é\"\\"), r#"a\u{1b}[2J\u{9b}\n\u{202e}é"\"#);
    }
}
