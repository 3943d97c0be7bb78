# Each hook takes one rulebook at a time, by its place in `args`, so that it also runs when only
# the properties or the tests changed. Building them needs the Z3 library (libz3-dev).
- id: ruleproof-audit
  name: ruleproof audit
  description: Audits the rulebook named in `args`.
  entry: ruleproof audit
  args: [rulebook.yaml]
  language: rust
  pass_filenames: false
  types_or: [yaml, json]

- id: ruleproof-test
  name: ruleproof test
  description: Runs the tests named in `args`, after the rulebook.
  entry: ruleproof test
  args: [rulebook.yaml, tests.yaml]
  language: rust
  pass_filenames: false
  types_or: [yaml, json]

- id: ruleproof-contracts
  name: ruleproof contracts audit
  description: Audits the bundle of role contracts named in `args`.
  entry: ruleproof contracts audit
  args: [--bundle, bundle.json]
  language: rust
  pass_filenames: false
  types: [json]
