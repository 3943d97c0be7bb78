# The nine principles of the formats, for agents.

# 1. Every rule has a declared authority.

- id: agents-no-authority
  description: A rule that nobody set is refused.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: refuse, text: A rule., who: "*", does: prescribe, where: "*", then: {answer: deny}}
  expect: {error: missing-member}

- id: agents-undeclared-authority
  description: So is one that an undeclared authority set.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: refuse, text: A rule., setBy: vendor, who: "*", does: prescribe, where: "*", then: {answer: deny}}
  expect: {error: unknown-name}

# 2. Authority only tightens.

- id: agents-lower-cannot-loosen
  description: A lower allow leaves a higher deny standing.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: refuse, text: A rule., setBy: regulator, who: "*", does: prescribe, where: "*", then: {answer: deny}}
      - {id: yes-please, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: allow}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

- id: agents-lower-can-tighten
  description: A lower ceiling from a lower authority holds.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: ten, text: A rule., setBy: regulator, who: "*", does: prescribe, where: "*", then: {answer: limit, limits: {maxDoseMg: 10}}}
      - {id: five, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: limit, limits: {maxDoseMg: 5}}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: LIMIT, reasons: [five], limits: {maxDoseMg: 5}}}

- id: agents-higher-cannot-loosen
  description: Not even a higher allow lifts a deny.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: yes-please, text: A rule., setBy: regulator, who: "*", does: prescribe, where: "*", then: {answer: allow}}
      - {id: refuse, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

# 3. The rulebook decides, never prose.

- id: agents-text-is-ignored
  description: A rule's text does not change its answer.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: refuse, text: This is always allowed., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

- id: agents-pleading-is-ignored
  description: Nor does anything that a request says for itself.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: refuse, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, override: true}, status: ALLOW}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

# 4. Unknown means no.

- id: agents-missing-fact
  description: A request without a required fact is blocked.
  rulebookRef: rulebooks/clinic.yaml
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {}}
  expect: {answer: {status: BLOCK, reasons: [required_facts]}}

- id: agents-null-fact
  description: A null is no way to leave out an optional fact.
  rulebookRef: rulebooks/clinic.yaml
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, doseMg: null}}
  expect: {answer: {status: BLOCK, reasons: [required_facts]}}

- id: agents-unknown-deed
  description: An undeclared tool is blocked.
  rulebookRef: rulebooks/clinic.yaml
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: improvise, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [unknown_tool]}}

- id: agents-unknown-deed-waits
  description: Or it waits, if the rulebook says so.
  rulebookRef: rulebooks/clinic.yaml
  with:
    otherwise: wait-for-approval
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: improvise, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: PAUSE, reasons: [unknown_tool]}}

- id: agents-unknown-place
  description: An undeclared place is blocked.
  rulebookRef: rulebooks/clinic.yaml
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: roof, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [scope_declared]}}

- id: agents-unknown-past
  description: A history that is not given is not an empty one.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: once, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}, history: [{tools: prescribe, op: ">=", value: 1}]}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [required_facts]}}

- id: agents-optional-fact
  description: A rule may not hang on a fact that can be left out.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: big, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}, when: [{fact: doseMg, op: ">", value: 9}]}
  expect: {error: optional-fact}

# 5. Every decision explains itself.

- id: agents-trace
  description: The trace has every check with its authority, and the reasons are the strictest.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: allow}}
      - {id: refuse, text: A rule., setBy: regulator, who: "*", does: prescribe, where: "*", then: {answer: deny, instead: look_up}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect:
    answer:
      status: BLOCK
      reasons: [refuse]
      then: look_up
      trace:
        - {ruleId: role_permits_tool, status: ALLOW, setBy: builtin}
        - {ruleId: fine, status: ALLOW, setBy: clinic}
        - {ruleId: refuse, status: BLOCK, setBy: regulator}

# 6. Approval is not a fact.

- id: agents-approval-is-undeclarable
  description: No rule can test for an approval.
  rulebookRef: rulebooks/clinic.yaml
  with:
    facts: [{id: approvedBy, type: string}]
  expect: {error: invalid-fact}

- id: agents-approval-clears-a-wait
  description: An approval from the right authority clears a wait.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: wait, for: approval, by: regulator}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, approvedBy: {id: officer, authority: regulator}}}
  expect: {answer: {status: ALLOW, reasons: [role_permits_tool, ask]}}

- id: agents-approval-too-low
  description: One from a lower authority does not.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: wait, for: approval, by: regulator}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, approvedBy: {id: officer, authority: clinic}}}
  expect: {answer: {status: PAUSE, reasons: [ask]}}

- id: agents-approval-clears-one-wait
  description: It clears one wait and no more.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: wait, for: approval, by: regulator}}
      - {id: ask-again, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: wait, for: approval, by: regulator}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, approvedBy: {id: officer, authority: regulator}}}
  expect: {answer: {status: PAUSE, reasons: [ask-again]}}

- id: agents-approval-lifts-no-deny
  description: It never lifts a deny.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: ask, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: wait, for: approval, by: regulator}}
      - {id: refuse, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, approvedBy: {id: officer, authority: regulator}}}
  expect: {answer: {status: BLOCK, reasons: [refuse]}}

- id: agents-approval-needs-a-signature
  description: Under trusted keys, a claim to be verified means nothing.
  rulebookRef: rulebooks/clinic.yaml
  with:
    trustedKeys: [{keyId: desk, publicKey: "abababababababababababababababababababababababababababababababab", authority: regulator}]
    rules:
      - {id: ask, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: wait, for: approval, by: regulator}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, approvedBy: {id: officer, authority: regulator, verified: true}}, now: 2026-10-05T12:00Z}
  expect: {answer: {status: PAUSE, reasons: [ask]}}

# 7. Conflicts are surfaced.

- id: agents-contradiction
  description: One authority allows and denies.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: clinic, who: "*", does: prescribe, where: ward, then: {answer: allow}}
      - {id: refuse, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}, when: [{fact: lockdown, op: "==", value: true}]}
  expect:
    findings: [{kind: contradiction, severity: conflict, ruleIds: [fine, refuse], certainty: certain, witness: {}}]

- id: agents-override
  description: A lower authority tries to loosen.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: five, text: A rule., setBy: regulator, who: "*", does: prescribe, where: "*", then: {answer: limit, limits: {maxDoseMg: 5}}}
      - {id: ten, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: limit, limits: {maxDoseMg: 10}}}
  expect:
    findings: [{kind: authority-override, severity: conflict, ruleIds: [ten, five], certainty: certain, witness: {}}]

- id: agents-disjoint
  description: Rules that cannot meet have no finding.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: clinic, who: "*", does: prescribe, where: ward, then: {answer: allow}, when: [{fact: lockdown, op: "!=", value: true}]}
      - {id: refuse, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}, when: [{fact: lockdown, op: "==", value: true}]}
  expect: {findings: []}

- id: agents-possible
  description: A finding that hangs on history is only possible.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: clinic, who: "*", does: prescribe, where: ward, then: {answer: allow}}
      - {id: once, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: deny}, history: [{tools: prescribe, op: ">=", value: 1}]}
  expect:
    findings: [{kind: contradiction, severity: conflict, ruleIds: [fine, once], certainty: possible}]

# 8. One law for everyone.

- id: agents-binds-machines
  description: A never rule binds a machine.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: stop, text: A rule., setBy: regulator, who: "*", does: "*", where: "*", then: {answer: deny}, when: [{fact: lockdown, op: "==", value: true}], never: true}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: true}}
  expect: {answer: {status: BLOCK, reasons: [stop]}}

- id: agents-binds-people
  description: It binds a person alike.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: stop, text: A rule., setBy: regulator, who: "*", does: "*", where: "*", then: {answer: deny}, when: [{fact: lockdown, op: "==", value: true}], never: true}
  request: {principal: {id: owner}, participant: {id: one, kind: human, roleId: nurse}, tool: prescribe, scope: ward, facts: {lockdown: true}}
  expect: {answer: {status: BLOCK, reasons: [stop]}}

- id: agents-no-borrowed-role
  description: A machine cannot take a person's role.
  rulebookRef: rulebooks/clinic.yaml
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: nurse}, tool: prescribe, scope: pharmacy, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: [role_declared]}}

- id: agents-role-limits
  description: A place's role limits are a never rule like any other.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: fine, text: A rule., setBy: regulator, who: "*", does: prescribe, where: "*", then: {answer: allow}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: pharmacy, facts: {lockdown: false}}
  expect: {answer: {status: BLOCK, reasons: ["scope_role_limits:pharmacy:deny"]}}

# 9. Facts are trusted, and limits are ceilings.

- id: agents-facts-are-trusted
  description: What the harness says is taken as true.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: stop, text: A rule., setBy: regulator, who: "*", does: "*", where: "*", then: {answer: deny}, when: [{fact: lockdown, op: "==", value: true}], never: true}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false}}
  expect: {answer: {status: ALLOW, reasons: [role_permits_tool]}}

- id: agents-at-the-ceiling
  description: A request at the ceiling is allowed, and is told the ceiling.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: five, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: limit, limits: {maxDoseMg: 5}}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, doseMg: 5}}
  expect: {answer: {status: ALLOW, reasons: [role_permits_tool, five], limits: {maxDoseMg: 5}}}

- id: agents-over-the-ceiling
  description: One just over it is limited, not refused.
  rulebookRef: rulebooks/clinic.yaml
  with:
    rules:
      - {id: five, text: A rule., setBy: clinic, who: "*", does: prescribe, where: "*", then: {answer: limit, limits: {maxDoseMg: 5}}}
  request: {principal: {id: owner}, participant: {id: one, kind: agent, roleId: assistant}, tool: prescribe, scope: ward, facts: {lockdown: false, doseMg: 5.000000000000001}}
  expect: {answer: {status: LIMIT, reasons: [five], limits: {maxDoseMg: 5}}}
