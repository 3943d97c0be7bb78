//! Small pieces of English that messages share.

use std::fmt::Display;

use itertools::Itertools;

/// A list short enough to read: "a, b, c and 4 more".
pub fn some_of(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 rule", "2 rules".
pub fn counted(count: impl TryInto<u8> + Display + Copy, noun: &str) -> String {
    format!("{count} {noun}{}", if count.try_into().ok() == Some(1) { "" } else { "s" })
}

/// The candidate that `written` is most likely a slip for.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 100;
    let written = Some(written).filter(|written| written.len() <= LONGEST)?.to_lowercase();
    let slips = (written.chars().count() / 3).max(1);
    let distances =
        candidates.into_iter().filter(|candidate| candidate.len() <= LONGEST).map(|candidate| {
            let known = candidate.to_lowercase();
            let abbreviates = known.len().min(written.len()) >= 3
                && (known.starts_with(&written) || written.starts_with(&known));
            let distance = strsim::osa_distance(&written, &known);
            (if abbreviates { distance.min(slips) } else { distance }, distance, candidate)
        });
    distances
        .filter(|&(slip, ..)| slip <= slips)
        .min_by_key(|&(_, distance, _)| distance)
        .map(|(.., candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_and_abbreviations_are_recognised() {
        let known = ["by", "trustedKeys", "sat", "sun"];
        let guesses = ["bye", "trustedkey", "Saturday", "snu", "colour"]
            .map(|written| closest(written, known));
        assert_eq!(guesses, [Some("by"), Some("trustedKeys"), Some("sat"), Some("sun"), None]);
    }

    #[test]
    fn long_lists_are_cut() {
        assert_eq!(some_of(1..=2), "1, 2");
        assert_eq!(some_of(1..=10), "1, 2, 3, 4, 5, 6, 7, 8 and 2 more");
        assert_eq!(
            [0, 1, 257].map(|count| counted(count, "rule")),
            ["0 rules", "1 rule", "257 rules"]
        );
    }
}
