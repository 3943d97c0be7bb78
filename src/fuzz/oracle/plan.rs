//! Verified evaluation of a plan, by writing each step out as a request of its own.

use itertools::Itertools;
use serde_json::{Value, json};

use super::book::Book;
use super::decide::builtin;
use super::request::optional_time;
use super::ruling::{Ruling, Status};
use super::time::{minutes, time_of_day, timestamp};
use crate::fuzz::nodes::{
    items, list, member, member_mut, name, number, object, remove, scalar, set, text, to_value,
};
use crate::json::{Fingerprint, Node};

struct Step<'a> {
    json: &'a Node<'a>,
    action: &'a str,
    area: &'a str,
    position_after: &'a str,
    now: Option<String>,
    /// The clock fact and its value.
    clock: Option<(&'a str, String)>,
}

impl Book {
    /// The formats' result, less its free text.
    pub fn evaluate_plan(&self, plan: &Node<'_>) -> Value {
        let mut result = json!({
            "status": "BLOCK", "steps": [], "planChecks": [], "approvalRequests": [], "approvalsUsed": [],
            "finalFacts": {}, self.words.final_area: "", "planDigest": digest(plan), "fingerprint": self.fingerprint,
        });
        let Some(steps) = self.steps_of(plan) else {
            result["firstViolation"] = violation(0, "required_facts", "builtin", "plan");
            return result;
        };
        let (mut status, mut first) = self.walk(plan, &steps, &mut result);
        let participant = member(plan, "participant");
        let role = name(participant, "roleId").and_then(|role| self.role(role));
        let role = role.filter(|&role| name(participant, "kind") == Some(&self.roles[role].kind));
        let mut checks = Vec::new();
        for rule in self.plan_rules.iter().filter(|it| self.select_roles(&it["who"]).contains(role))
        {
            let [id, set_by] = ["id", "setBy"].map(|key| rule[key].as_str().unwrap_or_default());
            let mut check = json!({"ruleId": id, "status": "ALLOW", "setBy": set_by});
            if let Some(step) = self.broken_at(&rule["check"], &steps, items(plan, "history")) {
                (check["status"], check["stepIndex"], status) =
                    (json!("BLOCK"), json!(step), Status::Block);
                if first
                    .as_ref()
                    .is_none_or(|first| first["stepIndex"].as_u64() > Some(step as u64))
                {
                    first = Some(violation(step, id, set_by, "plan"));
                }
            }
            checks.push(check);
        }
        (result["status"], result["planChecks"]) = (json!(status.name()), json!(checks));
        if let Some(first) = first {
            result["firstViolation"] = first;
        }
        result
    }

    /// `None` if the plan's shape is wrong.
    fn steps_of<'a>(&self, plan: &'a Node<'a>) -> Option<Vec<Step<'a>>> {
        let words = self.words;
        member(plan, "participant").as_object().and(member(plan, "initialFacts").as_object())?;
        if words.agents {
            name(member(plan, "principal"), "id")?;
        }
        if let Some(history) = plan.get("history") {
            history.as_array()?.iter().try_for_each(|entry| entry.as_object().map(drop))?;
        }
        let now = optional_time(plan, "now")?;
        let duration = plan
            .get("stepDurationSeconds")
            .map_or(Some(0.0), Node::as_f64)
            .filter(|&it| it >= 0.0)?;
        let mut clock = None;
        if let Some(fact) = plan.get("clock") {
            let fact = fact.as_str()?;
            self.facts.iter().find(|declared| declared.id == fact && declared.kind == "time")?;
            clock = match plan.get("startTime") {
                Some(start) => Some((fact, minutes(start.as_str()?)?)),
                None => name(plan, "now").and_then(|now| Some((fact, minutes(now.get(11..16)?)?))),
            };
        }
        let mut position = name(items(plan, "steps").first()?, words.step_area)?;
        let step = |(index, json): (usize, &'a Node<'a>)| {
            json.get("facts").map_or(Some(&[][..]), Node::as_object)?;
            let action = name(json, words.action)?;
            let area = json
                .get(words.step_area)
                .map_or(Some(position), |_| name(json, words.step_area))?;
            if words.agents || self.effects(action).iter().any(|effect| effect["op"] == "move") {
                position = area;
            }
            let elapsed = index as f64 * duration;
            let now = match now {
                Some(now) => Some(timestamp(now.checked_add((elapsed * 1000.0) as i64)?)?),
                None => None,
            };
            let later = ((elapsed / 60.0).floor() % 1440.0) as i64;
            let clock = clock.map(|(fact, start)| (fact, time_of_day(start + later)));
            Some(Step { json, action, area, position_after: position, now, clock })
        };
        items(plan, "steps").iter().enumerate().map(step).collect()
    }

    fn effects(&self, action: &str) -> &[Value] {
        self.action(action).map_or(&[], |action| &self.actions[action].effects)
    }

    /// Decides the steps and records them. Gives their strictest status, and the violation if one is blocked.
    fn walk<'a>(
        &'a self,
        plan: &'a Node<'a>,
        steps: &'a [Step<'a>],
        result: &mut Value,
    ) -> (Status, Option<Value>) {
        let words = self.words;
        let (mut facts, mut history) =
            (member(plan, "initialFacts").clone(), items(plan, "history").to_vec());
        let (mut recorded, mut asked, mut used) = (Vec::new(), Vec::new(), Vec::new());
        let (mut status, mut blocked) = (Status::Allow, None);
        for (index, step) in steps.iter().enumerate() {
            if let Some((fact, time)) = &step.clock {
                set(&mut facts, fact, text(time));
            }
            for (fact, value) in member(step.json, "facts").as_object().unwrap_or_default() {
                set(&mut facts, fact, value.clone());
            }
            let mut entry =
                object([(words.action, text(step.action)), (words.area, text(step.area))]);
            let request = step.request(plan, entry.clone(), &facts, &history, &used);
            let ruling = match step.area == step.position_after {
                true => self.decide(&request),
                false => Ruling {
                    trace: vec![builtin("plan_area_continuity", Status::Block)],
                    ..Ruling::default()
                },
            };
            recorded.push(json!({
                "index": index, words.action: step.action, words.area: step.area,
                "facts": to_value(&facts), "decision": ruling.json(self),
            }));
            asked.extend(ruling.approval_requests());
            used.extend(ruling.approvals_used());
            status = status.max(ruling.status());
            result[words.final_area] = json!(step.position_after);
            if let Some(reason) = ruling.reasons().next().filter(|_| status == Status::Block) {
                blocked = Some(violation(index, reason.id, reason.set_by, "step"));
                break;
            }
            self.effects(step.action)
                .iter()
                .for_each(|effect| self.take_effect(effect, &mut facts));
            if let Some(now) = &step.now {
                set(&mut entry, "at", text(now));
            }
            history.push(entry);
        }
        let subject = |request: &Value| {
            ["ruleId", words.action, words.area, "argsDigest"].map(|key| request[key].to_string())
        };
        result["approvalRequests"] = asked.into_iter().unique_by(subject).collect();
        (result["steps"], result["approvalsUsed"]) = (recorded.into(), used.into());
        result["finalFacts"] = to_value(&facts);
        (status, blocked)
    }

    fn take_effect<'a>(&'a self, effect: &Value, facts: &mut Node<'a>) {
        let Some(fact) = self.facts.iter().find(|fact| effect["fact"] == fact.id) else { return };
        let current =
            member(facts, &fact.id).as_f64().or(fact.default.as_ref().and_then(Node::as_f64));
        let value = match (effect["op"].as_str(), current.zip(effect["value"].as_f64())) {
            (Some("set"), _) => scalar(&effect["value"]),
            (Some("add"), Some((current, change))) => number(current + change),
            (Some("subtract"), Some((current, change))) => number(current - change),
            _ => return,
        };
        set(facts, &fact.id, value);
    }

    /// The step at which a plan check is broken.
    fn broken_at(&self, check: &Value, steps: &[Step<'_>], history: &[Node<'_>]) -> Option<usize> {
        let words = self.words;
        let is = |key: &str, action: &str| {
            self.select_actions(&check[key]).contains(self.action(action))
        };
        let mut counted = steps.iter().positions(|step| is(words.actions, step.action));
        let (count, last) = (check["count"].as_f64().unwrap_or_default() as usize, steps.last()?);
        let is_broken = match check["kind"].as_str()? {
            "ends_in" => {
                !self.select_areas(&check[words.areas]).contains(self.area(last.position_after))
            }
            "ends_with" => !is(words.actions, last.action),
            "at_least" => counted.count() < count,
            "at_most" => return counted.nth(count),
            _ => {
                let before_plan = history
                    .iter()
                    .filter_map(|it| Some((name(it, words.action)?, name(it, words.area))));
                return steps.iter().enumerate().position(|(index, step)| {
                    let in_plan = steps[..index].iter().map(|it| (it.action, Some(it.area)));
                    let prepares = |(action, area)| {
                        is("first", action)
                            && (check[words.same_area] != true || area == Some(step.area))
                    };
                    is("then", step.action) && !before_plan.clone().chain(in_plan).any(prepares)
                });
            }
        };
        is_broken.then_some(steps.len() - 1)
    }
}

impl<'a> Step<'a> {
    /// Completes `request`, which has the action and area.
    fn request(
        &'a self,
        plan: &Node<'a>,
        mut request: Node<'a>,
        facts: &Node<'a>,
        history: &[Node<'a>],
        used: &[Value],
    ) -> Node<'a> {
        let copied =
            ["participant", "principal", "delegation"].map(|key| (key, plan.get(key).cloned()));
        let mut consumed = plan.get("consumedApprovals").cloned().unwrap_or(list([]));
        if let Node::Array(nonces) = &mut consumed {
            nonces.extend(used.iter().map(|approval| scalar(&approval["nonce"])));
        }
        let own = [
            ("facts", Some(facts.clone())),
            ("history", Some(list(history.to_vec()))),
            ("consumedApprovals", Some(consumed)),
            ("args", self.json.get("args").cloned()),
            ("now", self.now.as_ref().map(text)),
        ];
        for (key, value) in copied.into_iter().chain(own) {
            value.into_iter().for_each(|value| set(&mut request, key, value));
        }
        request
    }
}

fn violation(step: usize, rule: &str, set_by: &str, from: &str) -> Value {
    json!({"stepIndex": step, "ruleId": rule, "setBy": set_by, "from": from})
}

fn digest(plan: &Node<'_>) -> Fingerprint {
    let mut plan =
        if matches!(plan, Node::Object(_) | Node::Array(_)) { plan.clone() } else { Node::Null };
    remove(&mut plan, "consumedApprovals");
    member_mut(&mut plan, "initialFacts").and_then(|facts| remove(facts, "approvedBy"));
    if let Some(Node::Array(steps)) = member_mut(&mut plan, "steps") {
        for step in steps {
            member_mut(step, "facts").and_then(|facts| remove(facts, "approvedBy"));
            if member(step, "facts").as_object().is_some_and(<[_]>::is_empty) {
                remove(step, "facts");
            }
        }
    }
    Fingerprint::of(&plan)
}
