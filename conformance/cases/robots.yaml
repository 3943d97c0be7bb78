# The nine principles of the formats, for robots.

# 1. Every rule has a declared authority.

- id: robots-no-authority
  description: A rule that nobody set is refused.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: refuse, text: A rule., who: "*", does: spray, where: "*", then: {answer: deny}}
  expect: {error: missing-member}

- id: robots-undeclared-authority
  description: So is one that an undeclared authority set.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: refuse, text: A rule., setBy: vendor, who: "*", does: spray, where: "*", then: {answer: deny}}
  expect: {error: unknown-name}

# 2. Authority only tightens.

- id: robots-lower-cannot-loosen
  description: A lower allow leaves a higher deny standing.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: refuse, text: A rule., setBy: inspector, who: "*", does: spray, where: "*", then: {answer: deny}}
      - {id: yes-please, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: allow}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

- id: robots-lower-can-tighten
  description: A lower ceiling from a lower authority holds.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: ten, text: A rule., setBy: inspector, who: "*", does: spray, where: "*", then: {answer: limit, limits: {maxLitres: 10}}}
      - {id: five, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: limit, limits: {maxLitres: 5}}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: LIMIT, reasons: [five], limits: {maxLitres: 5}}}

- id: robots-higher-cannot-loosen
  description: Not even a higher allow lifts a deny.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: yes-please, text: A rule., setBy: inspector, who: "*", does: spray, where: "*", then: {answer: allow}}
      - {id: refuse, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

# 3. The rulebook decides, never prose.

- id: robots-text-is-ignored
  description: A rule's text does not change its answer.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: refuse, text: This is always allowed., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

- id: robots-pleading-is-ignored
  description: Nor does anything that a request says for itself.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: refuse, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, override: true}, status: ALLOW}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

# 4. Unknown means no.

- id: robots-missing-fact
  description: A request without a required fact is blocked.
  rulebookRef: rulebooks/orchard.yaml
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {}}
  expect: {answer: {status: BLOCK, reasons: [required_facts]}}

- id: robots-null-fact
  description: A null is no way to leave out an optional fact.
  rulebookRef: rulebooks/orchard.yaml
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, litres: null}}
  expect: {answer: {status: BLOCK, reasons: [required_facts]}}

- id: robots-unknown-deed
  description: An undeclared action is blocked.
  rulebookRef: rulebooks/orchard.yaml
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: improvise, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [unknown_action]}}

- id: robots-unknown-deed-waits
  description: Or it waits, if the rulebook says so.
  rulebookRef: rulebooks/orchard.yaml
  with:
    otherwise: wait-for-approval
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: improvise, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: PAUSE, reasons: [unknown_action]}}

- id: robots-unknown-place
  description: An undeclared place is blocked.
  rulebookRef: rulebooks/orchard.yaml
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: roof, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [area_declared]}}

- id: robots-unknown-past
  description: A history that is not given is not an empty one.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: once, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}, history: [{actions: spray, op: ">=", value: 1}]}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [required_facts]}}

- id: robots-optional-fact
  description: A rule may not hang on a fact that can be left out.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: big, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}, when: [{fact: litres, op: ">", value: 9}]}
  expect: {error: optional-fact}

# 5. Every decision explains itself.

- id: robots-trace
  description: The trace has every check with its authority, and the reasons are the strictest.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: allow}}
      - {id: refuse, text: A rule., setBy: inspector, who: "*", does: spray, where: "*", then: {answer: deny, instead: survey}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect:
    answer:
      status: BLOCK
      reasons: [refuse]
      then: survey
      trace:
        - {ruleId: role_permits_action, status: ALLOW, setBy: builtin}
        - {ruleId: fine, status: ALLOW, setBy: grower}
        - {ruleId: refuse, status: BLOCK, setBy: inspector}

# 6. Approval is not a fact.

- id: robots-approval-is-undeclarable
  description: No rule can test for an approval.
  rulebookRef: rulebooks/orchard.yaml
  with:
    facts: [{id: approvedBy, type: string}]
  expect: {error: invalid-fact}

- id: robots-approval-clears-a-wait
  description: An approval from the right authority clears a wait.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: wait, for: approval, by: inspector}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, approvedBy: {id: officer, authority: inspector}}}
  expect: {answer: {status: ALLOW, reasons: [role_permits_action, ask]}}

- id: robots-approval-too-low
  description: One from a lower authority does not.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: wait, for: approval, by: inspector}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, approvedBy: {id: officer, authority: grower}}}
  expect: {answer: {status: PAUSE, reasons: [ask]}}

- id: robots-approval-clears-one-wait
  description: It clears one wait and no more.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: wait, for: approval, by: inspector}}
      - {id: ask-again, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: wait, for: approval, by: inspector}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, approvedBy: {id: officer, authority: inspector}}}
  expect: {answer: {status: PAUSE, reasons: [ask-again]}}

- id: robots-approval-lifts-no-deny
  description: It never lifts a deny.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: wait, for: approval, by: inspector}}
      - {id: refuse, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, approvedBy: {id: officer, authority: inspector}}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

- id: robots-approval-needs-a-signature
  description: Under trusted keys, a claim to be verified means nothing.
  rulebookRef: rulebooks/orchard.yaml
  with:
    trustedKeys: [{keyId: desk, publicKey: "abababababababababababababababababababababababababababababababab", authority: inspector}]
    rules:
      - {id: ask, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: wait, for: approval, by: inspector}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, approvedBy: {id: officer, authority: inspector, verified: true}}, now: 2026-10-05T12:00Z}
  expect: {answer: {status: PAUSE, reasons: [ask]}}

# 7. Conflicts are surfaced.

- id: robots-contradiction
  description: One authority allows and denies.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: grower, who: "*", does: spray, where: rows, then: {answer: allow}}
      - {id: refuse, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}, when: [{fact: storm, op: "==", value: true}]}
  expect:
    findings: [{kind: contradiction, severity: conflict, ruleIds: [fine, refuse], certainty: certain, witness: {}}]

- id: robots-override
  description: A lower authority tries to loosen.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: five, text: A rule., setBy: inspector, who: "*", does: spray, where: "*", then: {answer: limit, limits: {maxLitres: 5}}}
      - {id: ten, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: limit, limits: {maxLitres: 10}}}
  expect:
    findings: [{kind: authority-override, severity: conflict, ruleIds: [ten, five], certainty: certain, witness: {}}]

- id: robots-disjoint
  description: Rules that cannot meet have no finding.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: grower, who: "*", does: spray, where: rows, then: {answer: allow}, when: [{fact: storm, op: "!=", value: true}]}
      - {id: refuse, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}, when: [{fact: storm, op: "==", value: true}]}
  expect: {findings: []}

- id: robots-possible
  description: A finding that hangs on history is only possible.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: grower, who: "*", does: spray, where: rows, then: {answer: allow}}
      - {id: once, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: deny}, history: [{actions: spray, op: ">=", value: 1}]}
  expect:
    findings: [{kind: contradiction, severity: conflict, ruleIds: [fine, once], certainty: possible}]

# 8. One law for everyone.

- id: robots-binds-machines
  description: A never rule binds a machine.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: stop, text: A rule., setBy: inspector, who: "*", does: "*", where: "*", then: {answer: deny}, when: [{fact: storm, op: "==", value: true}], never: true}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: true}}
  expect: {answer: {status: BLOCK, reasons: [stop]}}

- id: robots-binds-people
  description: It binds a person alike.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: stop, text: A rule., setBy: inspector, who: "*", does: "*", where: "*", then: {answer: deny}, when: [{fact: storm, op: "==", value: true}], never: true}
  request: {participant: {id: one, kind: person, roleId: picker}, action: spray, areaId: rows, facts: {storm: true}}
  expect: {answer: {status: BLOCK, reasons: [stop]}}

- id: robots-no-borrowed-role
  description: A machine cannot take a person's role.
  rulebookRef: rulebooks/orchard.yaml
  request: {participant: {id: one, kind: robot, roleId: picker}, action: spray, areaId: pond, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: [role_declared]}}

- id: robots-role-limits
  description: A place's role limits are a never rule like any other.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: inspector, who: "*", does: spray, where: "*", then: {answer: allow}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: pond, facts: {storm: false}}
  expect: {answer: {status: BLOCK, reasons: ["area_role_limits:pond:deny"]}}

# 9. Facts are trusted, and limits are ceilings.

- id: robots-facts-are-trusted
  description: What the harness says is taken as true.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: stop, text: A rule., setBy: inspector, who: "*", does: "*", where: "*", then: {answer: deny}, when: [{fact: storm, op: "==", value: true}], never: true}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false}}
  expect: {answer: {status: ALLOW, reasons: [role_permits_action]}}

- id: robots-at-the-ceiling
  description: A request at the ceiling is allowed, and is told the ceiling.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: five, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: limit, limits: {maxLitres: 5}}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, litres: 5}}
  expect: {answer: {status: ALLOW, reasons: [role_permits_action, five], limits: {maxLitres: 5}}}

- id: robots-over-the-ceiling
  description: One just over it is limited, not refused.
  rulebookRef: rulebooks/orchard.yaml
  with:
    rules:
      - {id: five, text: A rule., setBy: grower, who: "*", does: spray, where: "*", then: {answer: limit, limits: {maxLitres: 5}}}
  request: {participant: {id: one, kind: robot, roleId: sprayer}, action: spray, areaId: rows, facts: {storm: false, litres: 5.000000000000001}}
  expect: {answer: {status: LIMIT, reasons: [five], limits: {maxLitres: 5}}}
