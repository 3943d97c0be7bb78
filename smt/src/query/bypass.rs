//! Getting round a deny by delegating.

use serde_json::Value;

use crate::Answer;
use crate::book::{Book, Outcome, Region};
use crate::encode::{Outline, Slice};

impl Book {
    /// Finds a way round a deny or never rule by delegation.
    ///
    /// That is a request which runs without approval, and which the rule would match if only it were made by the role
    /// that delegates it. Rules look at the delegate's role alone. Only /1 has delegation.
    ///
    /// # Panics
    ///
    /// If the index is not that of a rule.
    pub fn bypass(&self, rule: usize) -> Answer<Option<Value>> {
        let (book, rule) = (&self.vocabulary, &self.rules[rule]);
        let denied = &rule.selection.region;
        if !book.words.calls_tools || !matches!(rule.outcome, Outcome::Deny { .. }) {
            return Ok(None);
        }
        let delegator = |action: usize| book.about[action].roles.intersection(&denied.roles).next();
        let mut focus = denied.clone();
        focus.roles.toggle_range(..);
        focus.actions =
            denied.actions.ones().filter(|&action| delegator(action).is_some()).collect();
        let runs_in = |focus: &Region| {
            let mut outline = Outline::new(self);
            outline.selection(&rule.selection);
            let mut slice = Slice::outlined(self, focus, outline);
            let decision = slice.decide(&slice.all_on());
            let circumstances = slice.space.circumstances(book, &rule.selection);
            let runs = decision.runs(&mut slice.space, false);
            slice.space.find(&[slice.well_formed, circumstances, runs])
        };
        // Nothing runs at an earlier triple than the first that is permitted, and mostly something does there.
        let Some(corner) = book.first_permitted(&focus) else { return Ok(None) };
        let request = runs_in(&corner)?.map_or_else(|| runs_in(&focus), |found| Ok(Some(found)))?;
        Ok(request.and_then(|mut request| {
            let action = book.names.actions.get_index_of(request[book.words.action].as_str()?)?;
            let (role, _) = &book.names.roles[delegator(action)?];
            let id = format!("{role}-1");
            request["delegation"] = serde_json::json!([{"id": id, "roleId": role}]);
            request["participant"]["delegatedBy"] = id.into();
            Some(request)
        }))
    }
}
