//! The built-in workloads: two usual shapes at several sizes, and some that stretch one thing each.

use ruleproof::model::Dialect;

#[derive(Clone)]
pub struct Shape {
    pub name: String,
    pub dialect: Dialect,
    pub rules: usize,
    pub roles: usize,
    pub actions: usize,
    pub areas: usize,
    pub facts: usize,
    /// How many strings an `in` list has.
    pub list_length: usize,
    /// How many of the rules are never rules without conditions.
    pub walls: usize,
    /// The share of the rules that count history.
    pub with_history: f64,
    /// Whether every rule selects everything.
    pub all_overlap: bool,
    pub yaml: bool,
    pub events: usize,
    pub participants: usize,
    /// Whether to run Cedar and plain Z3, which take many minutes on large or stretched rulebooks.
    pub with_peers: bool,
}

/// Agents have many tools and few scopes; robots have few actions and many areas.
fn usual(dialect: Dialect, rules: usize) -> Shape {
    let (few, many) = (20, (rules / 5).max(10));
    let (name, actions, areas) =
        if dialect == Dialect::Agents { ("agents", many, few) } else { ("robots", few, many) };
    Shape {
        name: format!("{name}, {rules} rules"),
        dialect,
        rules,
        roles: 25,
        actions,
        areas,
        facts: 10,
        list_length: 3,
        walls: 0,
        with_history: 0.05,
        all_overlap: false,
        yaml: false,
        events: if rules == 1000 { 1_000_000 } else { 50_000 },
        participants: 50,
        with_peers: rules <= 1000,
    }
}

pub fn all() -> Vec<Shape> {
    let stretched = |name: &str| Shape {
        name: name.into(),
        events: 50_000,
        with_peers: false,
        ..usual(Dialect::Agents, 1000)
    };
    let sizes = [20, 100, 1000, 5000]
        .into_iter()
        .flat_map(|rules| Dialect::ALL.iter().map(move |&dialect| usual(dialect, rules)));
    let others = [
        Shape { all_overlap: true, events: 2000, ..stretched("all overlap") },
        Shape { roles: 2000, ..stretched("2000 roles") },
        Shape { facts: 500, events: 10_000, ..stretched("500 facts") },
        Shape { list_length: 10_000, ..stretched("long lists") },
        Shape { walls: 300, ..stretched("300 never rules") },
        Shape { with_history: 0.5, ..stretched("half history") },
        Shape { yaml: true, ..stretched("YAML") },
        Shape { participants: 1, events: 1_000_000, ..stretched("one participant") },
        usual(Dialect::Agents, 50_000),
    ];
    sizes.chain(others).collect()
}
