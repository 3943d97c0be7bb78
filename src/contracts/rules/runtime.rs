//! Finds the folders and settings of particular agent runtimes in a role, which should be portable.

use itertools::Itertools;
use serde_json::Value;

use crate::contracts::fault::{Faults, Place};
use crate::values::is_white_space;

const FOLDERS: [&str; 2] = [".claude", ".codex"];
const SETTINGS: [&str; 7] =
    ["invoke", "subagenttype", "roleplayedby", "permissionmode", "tools", "model", "maxturns"];

pub(super) fn check(role: &Value, place: &Place, faults: &mut Faults) {
    each_string(role, &mut Vec::new(), &mut |steps, text| {
        let folder = folder(text).map(|folder| format!("the folder `{folder}`"));
        let settings = text.split('\n').filter_map(setting).unique();
        for found in folder.into_iter().chain(settings.map(|it| format!("the setting `{it}`"))) {
            let message = format!("{found} ties the role to one runtime");
            faults.add_below("RUNTIME_SPECIFIC_DECLARATION", place, steps.join("/"), message);
        }
    });
}

/// The schema fixes every key outside `output_schema`, so none needs escaping in a pointer.
fn each_string(value: &Value, steps: &mut Vec<String>, visit: &mut impl FnMut(&[String], &str)) {
    let inner: Vec<_> = match value {
        Value::String(text) => return visit(steps, text),
        Value::Array(items) => (0..).map(|index: usize| index.to_string()).zip(items).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => return,
    };
    for (step, value) in inner.into_iter().filter(|(step, _)| step != "output_schema") {
        steps.push(step);
        each_string(value, steps, visit);
        steps.pop();
    }
}

fn folder(text: &str) -> Option<&'static str> {
    let named = |piece: &str| FOLDERS.into_iter().find(|it| it.eq_ignore_ascii_case(piece));
    text.split(['/', '\\']).find_map(named)
}

/// The setting that a line such as `Max-Turns: 3` starts with.
fn setting(line: &str) -> Option<&'static str> {
    let word = line[..line.find([':', '='])?].trim_matches(is_white_space);
    let letters = word.bytes().filter(|it| !b"_-".contains(it)).map(|it| it.to_ascii_lowercase());
    let named = SETTINGS.into_iter().find(|setting| letters.clone().eq(setting.bytes()));
    named.filter(|_| !word.starts_with(['_', '-']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_one_word_at_the_start_of_a_line() {
        assert_eq!(setting("\u{feff} Max_-Turns-\t= 3: x"), Some("maxturns"));
        for line in
            ["-model: x", "- model: x", "the model: x", "model", "max turns: 3", "\u{85}model:"]
        {
            assert_eq!(setting(line), None, "{line}");
        }
    }
}
