//! Reads a document's meaning, and checks all that its shape cannot.
//!
//! The shape check has already reported values of the wrong type. So readers pass over such a value in
//! silence and go on, and one run finds every problem.

mod declarations;
mod facts;
mod inheritance;
mod rules;
mod selection;
mod selector;

use serde_json::Value;

pub(crate) use declarations::vocabulary;
pub(crate) use inheritance::inherited_actions;
pub(crate) use rules::approver;
pub(crate) use selector::entries;

use super::{Declared, Dialect, Form, Id, Model, ProblemCode, Problems, Table, Vocabulary};

/// What `document` means, given what it declares. That is only whole if there is no problem.
pub(crate) fn model<'d>(
    document: &'d Value,
    mut vocabulary: Vocabulary,
    form: Form,
    problems: &mut Problems<'d>,
) -> Model {
    let (rules, plan_rules) =
        Reader { vocabulary: &mut vocabulary, problems }.all_rules(document, form);
    let identity = if vocabulary.dialect == Dialect::Robots { &document["site"] } else { document };
    Model {
        id: owned(identity, "id"),
        name: owned(identity, "name"),
        vocabulary,
        rules,
        plan_rules,
    }
}

/// Reads things that are written in a vocabulary's terms.
pub(crate) struct Reader<'r, 'd> {
    /// Mutable because a string that a condition mentions gets a code.
    pub vocabulary: &'r mut Vocabulary,
    pub problems: &'r mut Problems<'d>,
}

/// The items of the list `object[key]`; none if there is no such list.
pub(crate) fn items<'d>(object: &'d Value, key: &str) -> std::slice::Iter<'d, Value> {
    object[key].as_array().map_or_default(|items| items.iter())
}

/// The strings in the list `object[key]`.
pub(crate) fn strings<'d>(object: &'d Value, key: &str) -> impl Iterator<Item = &'d str> + use<'d> {
    items(object, key).filter_map(Value::as_str)
}

fn owned(object: &Value, key: &str) -> String {
    object[key].as_str().unwrap_or_default().into()
}

impl<T: Declared> Table<T> {
    /// The declaration that the string `value` names. A name that is no `noun` is reported.
    pub fn resolve<'d>(
        &self,
        value: &'d Value,
        noun: &str,
        problems: &mut Problems<'d>,
    ) -> Option<Id<T>> {
        let name = value.as_str()?;
        let found = self.find(name);
        if found.is_none() {
            problems.unknown_name(value, noun, name, self.names());
        }
        found
    }

    /// Declares `item`, whose id was read from `id`. One that is taken is reported.
    fn declare_once<'d>(
        &mut self,
        item: T,
        id: &'d Value,
        problems: &mut Problems<'d>,
    ) -> Option<Id<T>> {
        let name = id.as_str()?;
        let declared = self.declare(item);
        if declared.is_none() {
            problems.at(id, ProblemCode::DuplicateId, format!("the id `{name}` is already taken"));
        }
        declared
    }
}
