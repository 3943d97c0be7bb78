//! One record of a log.

use std::borrow::Cow;

use super::excerpt::Excerpt;
use crate::json::Node;
use crate::named::named_enum;
use crate::values::Timestamp;

named_enum! {
    /// What the log says became of a request.
    pub enum Recorded {
        /// It was carried out.
        Happened = "happened",
        /// It was not.
        DidNotHappen = "did_not_happen",
        /// Nobody knows.
        Unknown = "unknown",
    }
}

pub(super) struct Event<'a> {
    /// As written, which is how reports give it.
    pub at: Cow<'a, str>,
    pub time: Timestamp,
    pub outcome: Option<Recorded>,
    pub excerpt: Option<Excerpt>,
}

impl<'a> Event<'a> {
    /// The event and its request, or why this is no event. A bad request is only a row.
    pub fn read<'n>(json: &'n Node<'a>) -> Result<(Self, &'n Node<'a>), String> {
        let at = json
            .get("at")
            .and_then(Node::as_name)
            .ok_or("an event needs `at`, a timestamp")?
            .clone();
        let time = Timestamp::parse(&at).ok_or_else(|| {
            format!("`at` is `{at:.40}`, and must be a real time written as 2026-10-05T14:30:00Z or 2026-10-05T14:30:00+02:00")
        })?;
        let request = json.get("request").ok_or("an event needs a `request`")?;
        let recorded = |outcome: &Node<'_>| {
            outcome
                .as_str()
                .and_then(Recorded::named)
                .ok_or_else(|| format!("`outcome` must be one of {}", Recorded::NAMES.join(", ")))
        };
        let outcome = json.get("outcome").map(recorded).transpose()?;
        Ok((Self { at, time, outcome, excerpt: Excerpt::of(json) }, request))
    }
}
