//! Finds loops in who delegates to whom, and in who reports to whom.

use itertools::Itertools;

use crate::contracts::bundle::{Bundle, role_place};
use crate::contracts::fault::Faults;
use crate::contracts::shape::{Name, Role};

type Edges = fn(&Role) -> &[Name];

const RELATIONS: [(&str, Edges); 2] = [
    ("may_delegate_to", |role| &role.contract.authority.may_delegate_to),
    ("reports_to", |role| role.contract.authority.reports_to.0.as_slice()),
];

#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    OnPath,
    Finished,
}

pub(super) fn check(bundle: &Bundle, faults: &mut Faults) {
    let roles = &bundle.declared.roles;
    for (relation, edges) in RELATIONS {
        let marks = vec![Mark::Unseen; roles.len()];
        let mut search = Search { bundle, relation, edges, marks, faults };
        for id in roles.iter().map(|role| &role.contract.id).sorted() {
            search.follow(id, id);
        }
    }
}

struct Search<'a> {
    bundle: &'a Bundle,
    relation: &'static str,
    edges: Edges,
    marks: Vec<Mark>,
    faults: &'a mut Faults,
}

impl Search<'_> {
    /// Recursion is safe here: the schema has already held the bundle to 128 roles.
    fn follow(&mut self, from: &Name, to: &Name) {
        let Self { bundle, relation, edges, .. } = *self;
        let Some(index) = bundle.index_of(to) else { return };
        match self.marks[index] {
            Mark::Unseen => {
                self.marks[index] = Mark::OnPath;
                edges(&bundle.declared.roles[index]).iter().for_each(|next| self.follow(to, next));
                self.marks[index] = Mark::Finished;
            }
            Mark::OnPath => self.faults.add(
                "ROLE_RELATION_CYCLE",
                role_place(index).join(format_args!("contract/authority/{relation}")),
                format!("`{relation}` leads from `{to}` back to itself, by way of `{from}`"),
            ),
            Mark::Finished => {}
        }
    }
}
