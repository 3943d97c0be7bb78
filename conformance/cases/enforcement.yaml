# The tool-call adapter: approvals, nonce claims and refusals.

- id: enforce-approved
  description: A signed approval clears its wait, and the call runs.
  rulebookRef: rulebooks/treasury.yaml
  session: &session {principal: {id: sam}, participant: {id: one, kind: agent, roleId: clerk}}
  call: &large {name: pay, args: {sum: 60}}
  harness:
    scope: bank
    ledger: &ledger {fact: spent, amountArg: sum, spent: 0}
    approvals: &approvals
      - {spec: "neuroverse-governance-approval/1",
        id: "chair",
        authority: "board",
        ruleId: "large",
        rulebookFingerprint: "a06c2f248a53e0864dc5dfed5e298839f68d629938d40ae20c91312823c18e3b",
        participantId: "one",
        principalId: "sam",
        tool: "pay",
        scope: "bank",
        argsDigest: "df1dd23e12890cd9b1561b439fe8203946829a5b15cebfb179969a40ca8ea28b",
        nonce: "16a31bd360015b250062b5440ffbea43",
        issuedAt: "2026-10-16T08:55:00Z",
        expiresAt: "2026-10-16T09:05:00Z",
        keyId: "chair",
        signature: "d6775524568089eba1c7b3ab741138459394652cf5ee38f6d9c22a0115c9524bf757785c6a0428af69a01b131e21adc2ae9bb08fd717331b67da480f5afea70b"}
  forbidKeys: [signature]
  expect: {enforcement: {status: ALLOW, executed: true, reasons: [role_permits_tool, large]}}

- id: enforce-consumed
  description: An approval whose nonce is consumed clears nothing.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals, consumed: ["16a31bd360015b250062b5440ffbea43"]}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [replayed]}}

- id: enforce-claimed
  description: A call that ran has claimed its nonce.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [*large]
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [replayed]}}

- id: enforce-claimed-by-a-failure
  description: So has one whose executor failed.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [*large]
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals, fault: executor_throws}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [replayed]}}

- id: enforce-not-claimed-by-a-pause
  description: A call for which it was rejected has not.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [{name: pay, args: {sum: 61}}]
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals}
  forbidKeys: [signature]
  expect: {enforcement: {status: ALLOW, executed: true, reasons: [role_permits_tool, large]}}

- id: enforce-other-arguments
  description: An approval is for its own arguments.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: {name: pay, args: {sum: 61}}
  harness: {scope: bank, ledger: *ledger, approvals: *approvals}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [args]}}

- id: enforce-other-participant
  description: And for its own participant.
  rulebookRef: rulebooks/treasury.yaml
  session: {principal: {id: sam}, participant: {id: two, kind: agent, roleId: clerk}}
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [participant]}}

- id: enforce-other-principal
  description: And for its own principal.
  rulebookRef: rulebooks/treasury.yaml
  session: {principal: {id: kim}, participant: {id: one, kind: agent, roleId: clerk}}
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [principal]}}

- id: enforce-expired
  description: Its window is held against the harness's time.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: *approvals, now: "2026-10-16T09:05:00Z"}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [expired]}}

- id: enforce-unsigned
  description: One that only says that it is verified is not.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: [{id: chair, authority: board, spec: neuroverse-governance-approval/1, verified: true}]}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: [unverified]}}

- id: enforce-approval-in-the-call
  description: The caller cannot bring an approval.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: {name: pay, args: {sum: 60}, facts: {approvedBy: *approvals}, approvals: *approvals}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: []}}

- id: enforce-keyless-nonce
  description: Without trusted keys a nonce is still claimed.
  rulebookRef: rulebooks/treasury.yaml
  with: {trustedKeys: []}
  session: *session
  earlier: [*large]
  call: *large
  harness: {scope: bank, ledger: *ledger, approvals: [{id: chair, authority: board, nonce: once}]}
  forbidKeys: [signature]
  expect: {enforcement: {status: PAUSE, executed: false, reasons: [large], rejected: []}}

- id: enforce-refusals-count
  description: Each pause that rejects an approval enters the history.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [{name: pay, args: {sum: 61}}, {name: pay, args: {sum: 62}}]
  call: {name: look}
  harness: {scope: bank, ledger: *ledger, approvals: *approvals}
  forbidKeys: [signature]
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [suspect]}}

- id: enforce-plain-pauses-do-not-count
  description: A pause without an approval does not.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [*large, *large]
  call: {name: look}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: ALLOW, executed: true, reasons: [role_permits_tool]}}

- id: enforce-spend-kept
  description: What ran stays spent.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [{name: pay, args: {sum: 50}}, {name: pay, args: {sum: 50}}, {name: pay, args: {sum: 50}}, {name: pay, args: {sum: 50}}]
  call: {name: pay, args: {sum: 1}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [cap]}}

- id: enforce-spend-kept-by-a-failure
  description: So does what may have run.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [{name: pay, args: {sum: 50}}, {name: pay, args: {sum: 50}}, {name: pay, args: {sum: 50}}, {name: pay, args: {sum: 50}}]
  call: {name: pay, args: {sum: 1}}
  harness: {scope: bank, ledger: *ledger, fault: executor_throws}
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [cap]}}

- id: enforce-spend-released
  description: What was paused or blocked is not spent.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  earlier: [{name: pay, args: {sum: 190}}, {name: pay, args: {sum: 900}}]
  call: {name: pay, args: {sum: 50}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: ALLOW, executed: true, reasons: [role_permits_tool]}}

- id: enforce-delegation
  description: A delegate cannot do what its delegator cannot.
  rulebookRef: rulebooks/treasury.yaml
  session: {principal: {id: sam}, participant: {id: two, kind: agent, roleId: clerk, delegatedBy: one}, delegation: [{id: one, roleId: intern}]}
  call: {name: pay, args: {sum: 1}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [delegation_exceeds_authority]}}

- id: enforce-repeated-key
  description: Arguments with a repeated key have two meanings.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: {function: {name: pay, arguments: '{"sum": 900, "sum": 1}'}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [args_wellformed], error: parse}}

- id: enforce-inexact-integer
  description: So has an integer that no double holds.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: {function: {name: pay, arguments: '{"sum": 9007199254740993}'}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [args_wellformed], error: parse}}

- id: enforce-list-of-arguments
  description: Arguments are an object.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: {function: {name: look, arguments: '[]'}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: BLOCK, executed: false, reasons: [args_wellformed], error: parse}}

- id: enforce-empty-arguments
  description: Empty ones are the empty object.
  rulebookRef: rulebooks/treasury.yaml
  session: *session
  call: {function: {name: look, arguments: ''}}
  harness: {scope: bank, ledger: *ledger}
  expect: {enforcement: {status: ALLOW, executed: true, reasons: [role_permits_tool]}}
