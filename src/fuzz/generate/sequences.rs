//! Plans and logs.

use super::Requests;
use super::damage::damage;
use super::history::edge_ages;
use crate::fuzz::Dice;
use crate::fuzz::nodes::{list, member, member_mut, number, object, remove, set, text};
use crate::fuzz::oracle::timestamp;
use crate::json::Node;

/// 2026-10-12T23:30Z.
const LOG_START: i64 = 1_791_847_800_000;

impl Requests {
    /// A plan of a few steps. About one in five is malformed.
    pub fn plan(&self, dice: &mut Dice) -> Node<'_> {
        let (words, mut first) = (self.book.words, self.sound(dice));
        let mut steps = vec![self.step(dice, first.clone())];
        steps.extend(dice.several(0, 5, |dice| {
            // Repeating a step spends its approvals, and asks for them a second time.
            let request = if dice.chance(35) { first.clone() } else { self.sound(dice) };
            let mut step = self.step(dice, request);
            if dice.chance(if words.agents { 40 } else { 70 }) {
                remove(&mut step, words.step_area);
            }
            step
        }));
        let facts = remove(&mut first, "facts").unwrap_or(Node::Null);
        let mut plan = object([("initialFacts", facts), ("steps", list(steps))]);
        for key in ["participant", "principal", "delegation", "now", "history", "consumedApprovals"]
        {
            remove(&mut first, key).into_iter().for_each(|value| set(&mut plan, key, value));
        }
        if let Some(clock) =
            self.book.facts.iter().find(|fact| fact.kind == "time" && dice.chance(80))
        {
            set(&mut plan, "clock", text(&clock.id));
            if dice.chance(60) {
                set(&mut plan, "startTime", text(dice.one_of(["00:00", "11:59", "23:58"])));
            }
        }
        if dice.chance(70) {
            let seconds = dice
                .one_of([0.0, 0.5, 20.0, 30.0, 59.0, 60.0, 66.0, 300.0, 3600.0, 86_400.0, 1e11]);
            set(&mut plan, "stepDurationSeconds", number(seconds));
        }
        while dice.chance(20) {
            damage(dice, &mut plan);
        }
        plan
    }

    fn step<'a>(&self, dice: &mut Dice, mut request: Node<'a>) -> Node<'a> {
        let words = self.book.words;
        if let Some(Node::Object(facts)) =
            member_mut(&mut request, "facts").filter(|_| dice.chance(50))
        {
            facts.retain(|_| dice.chance(30));
        }
        let kept = [
            (words.action, words.action),
            (words.area, words.step_area),
            ("args", "args"),
            ("facts", "facts"),
        ];
        let mut step = object(
            kept.into_iter().filter_map(|(from, to)| Some((to, remove(&mut request, from)?))),
        );
        if member(&step, "facts").as_object().is_some_and(<[_]>::is_empty) && dice.chance(70) {
            remove(&mut step, "facts");
        }
        step
    }

    /// A log whose events are a window's length apart, or nearly, and not always in order of time.
    pub fn log(&self, dice: &mut Dice, events: usize) -> Vec<Node<'_>> {
        let (ages, mut times) = (edge_ages(&self.book), vec![LOG_START]);
        // One event without an area spoils its participant's history for good, so most logs have none.
        let is_clean = dice.chance(60);
        let event = |_| {
            let from = if dice.chance(70) { times.last() } else { dice.pick(&times) };
            let time =
                from.unwrap_or(&0) + dice.pick(&ages).filter(|_| dice.chance(50)).unwrap_or(&0);
            times.push(time);
            let mut request = if is_clean { self.sound(dice) } else { self.any(dice) };
            for left_to_the_log in dice.some(92, ["now", "history"]) {
                remove(&mut request, left_to_the_log);
            }
            let mut event =
                object([("at", timestamp(time).map_or(Node::Null, text)), ("request", request)]);
            if dice.chance(50) {
                set(
                    &mut event,
                    "outcome",
                    text(dice.one_of(["happened", "did_not_happen", "unknown"])),
                );
            }
            event
        };
        let mut log = Vec::from_fn(events, event);
        if let Some(last) = log.last_mut().filter(|_| dice.chance(10)) {
            damage(dice, last);
        }
        log
    }
}
