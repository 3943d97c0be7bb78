# A rulebook for AI agents that call tools. Check it with `ruleproof audit` after every edit.
id: support-desk
name: Support desk

# Who can set rules and give approvals, highest first.
authorities:
  - { id: security, name: Security }
  - { id: support-lead, name: Support lead }

# Where a call takes effect. Your harness names one for each call.
scopes:
  - { id: tickets, name: Support tickets }
  - { id: billing, name: Billing }

# What rules can test. A fact comes from your harness, or from an argument that is bound to it.
facts:
  - { id: amount, type: number, min: 0, description: The sum to refund }
  - { id: query, type: string }
  - { id: message, type: string }
  - { id: recipient, type: enum, values: [customer, outside] }

# Ceilings that a rule can hand to the tool along with its answer.
limits:
  - { id: results, name: Search results }

# A call with an argument that is not listed here is refused.
tools:
  - id: search_tickets
    kinds: [agent]
    scopes: [tickets]
    args: { query: { fact: query } }
  - id: send_reply
    kinds: [agent]
    scopes: [tickets]
    args: { message: { fact: message } }
    requires: [recipient] # Rules may test only facts that are sure to be there.
  - id: refund
    kinds: [agent]
    scopes: [billing]
    args: { amount: { fact: amount } }
    requires: [amount]

# A role may call the tools that it lists, unless a rule says otherwise.
roles:
  - { id: triage, name: Triage agent, kind: agent, tools: [search_tickets] }
  - { id: support, name: Support agent, kind: agent, inherits: triage, tools: [send_reply, refund] }

# The answer to a tool that is not declared: deny, or wait-for-approval.
otherwise: deny

# Every matching rule counts and the strictest answer wins: allow < limit < wait < deny.
# `who`, `does` and `where` take ids, "*", "tag:…" and "!…". YAML needs quotes around * and !.
rules:
  - id: no-outside-mail
    text: Agents never write to anyone but the customer.
    who: "*"
    does: send_reply
    where: "*"
    when: [{ fact: recipient, op: "==", value: outside }]
    then: { answer: deny, instead: Ask a person to forward it. }
    never: true # Decided before all other rules.
    setBy: security

  - id: large-refund
    text: A large refund needs the support lead's approval.
    who: support
    does: refund
    where: billing
    when: [{ fact: amount, op: ">", value: 100 }]
    then: { answer: wait, for: approval, by: support-lead }
    setBy: support-lead

  - id: reply-rate
    text: An agent sends at most five replies in ten minutes.
    who: support
    does: send_reply
    where: tickets
    history: [{ tools: send_reply, withinMinutes: 10, op: ">=", value: 5 }]
    then: { answer: deny }
    setBy: security

  - id: short-searches
    text: A search returns at most 20 tickets.
    who: "*"
    does: search_tickets
    where: tickets
    then: { answer: limit, limits: { results: 20 } }
    setBy: security

# Only an approval signed by one of these keys clears a wait. Nobody can sign for this one, which is
# the SHA-256 of "Replace this key". Put in the public key from `ruleproof keygen`.
trustedKeys:
  - keyId: placeholder
    publicKey: "5ec80f2247072ad44c8aa38dfecc707a7a478f0d06e14d35de7df1f3338e8dff"
    authority: support-lead
