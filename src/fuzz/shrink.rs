//! Cuts JSON down for as long as it still shows a fault.

use serde_json::Value;

use crate::json::pointer_step;

/// Shrinking stops after this many tries, so that it ends soon, and in the same place on every run.
const MOST_TRIES: usize = 4000;

/// Removes items and members, at any depth, until no more can go.
pub fn shrink(value: Value, still_fails: impl FnMut(&Value) -> bool) -> Value {
    let mut shrinker =
        Shrinker { best: value, still_fails, tries_left: MOST_TRIES, has_shrunk: true };
    while std::mem::take(&mut shrinker.has_shrunk) {
        // Breadth first: the large cuts make every later try cheaper.
        let mut places = std::collections::VecDeque::from([String::new()]);
        while let Some(place) = places.pop_front() {
            shrinker.thin_out(&place);
            match shrinker.best.pointer(&place) {
                Some(Value::Array(items)) => {
                    places.extend((0..items.len()).map(|it| format!("{place}/{it}")))
                }
                Some(Value::Object(members)) => {
                    // A rulebook's lists can only go once the inputs that use them have.
                    places
                        .extend(members.keys().rev().map(|key| place.clone() + &pointer_step(key)));
                }
                _ => {}
            }
        }
    }
    shrinker.best
}

struct Shrinker<F> {
    best: Value,
    still_fails: F,
    tries_left: usize,
    has_shrunk: bool,
}

impl<F: FnMut(&Value) -> bool> Shrinker<F> {
    /// Tries to remove halves of the list or object at `place`, then quarters, and so on.
    fn thin_out(&mut self, place: &str) {
        let mut run = match self.best.pointer(place) {
            Some(Value::Array(items)) => items.len().div_ceil(2),
            _ => 1,
        };
        while run > 0 {
            let mut start = 0;
            while let Some(candidate) = self.without(place, start, run) {
                if (self.still_fails)(&candidate) {
                    (self.best, self.has_shrunk) = (candidate, true);
                } else {
                    start += run;
                }
            }
            run /= 2;
        }
    }

    fn without(&mut self, place: &str, start: usize, run: usize) -> Option<Value> {
        let size = match self.best.pointer(place)? {
            Value::Array(items) => items.len(),
            Value::Object(members) => members.len(),
            _ => 0,
        };
        self.tries_left = self.tries_left.checked_sub(1).filter(|_| start < size)?;
        let mut candidate = self.best.clone();
        match candidate.pointer_mut(place)? {
            Value::Array(items) => drop(items.drain(start..size.min(start + run))),
            Value::Object(members) => {
                drop(members.shift_remove(&members.keys().nth(start)?.clone()))
            }
            _ => {}
        }
        Some(candidate)
    }
}

#[test]
fn all_that_the_fault_does_not_need_is_removed() {
    use serde_json::json;
    let rules: Vec<_> =
        (0..500).map(|id| json!({"id": id, "when": [1, 2, {"a/b": id % 7, "c": 0}]})).collect();
    let fails = |it: &Value| {
        ["\"id\":77", "\"id\":401,\"when\":[", "\"a/b\":2"]
            .iter()
            .all(|part| it.to_string().contains(part))
    };
    let shrunk = shrink(json!({"name": "x", "rules": rules}), fails);
    assert_eq!(shrunk, json!({"rules": [{"id": 77}, {"id": 401, "when": [{"a/b": 2}]}]}));
}
