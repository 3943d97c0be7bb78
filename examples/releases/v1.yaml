# A support agent's rulebook, first release. See docs/diff.md for the story of v1, v2 and v3.
id: support
name: Customer support

authorities: [{id: finance}, {id: support-lead}]

# An example key, whose private half nobody has. Make your own with `ruleproof keygen`.
trustedKeys:
  - keyId: finance-desk
    authority: finance
    publicKey: ffa9806b522654cb636924586c5002368674dddc0ca834250e05153e1c155c34

tools:
  - {id: look_up_order, kinds: [agent]}
  - {id: send_email, kinds: [agent]}
  - {id: refund, kinds: [agent], tags: [pays-out], args: {amount: {fact: amount}}}
  - {id: issue_voucher, kinds: [agent], tags: [pays-out], args: {amount: {fact: amount}}}

scopes:
  - {id: tickets, name: Open tickets}

roles:
  - {id: assistant, name: Support assistant, kind: agent, tools: [look_up_order, send_email, refund, issue_voucher]}

facts:
  - {id: amount, type: number, min: 0, default: 0}
  - {id: customerVerified, type: boolean, default: false}

rules:
  - id: verified-customers-only
    text: Nothing is paid out to a customer who has not proved who they are.
    setBy: finance
    who: "*"
    does: [refund, issue_voucher]
    where: "*"
    when: [{fact: customerVerified, op: "==", value: false}]
    then: {answer: deny, instead: Ask the customer to sign in.}

  - id: large-payouts
    text: Finance approves every payout over 200.
    setBy: finance
    who: "*"
    does: tag:pays-out
    where: "*"
    when: [{fact: amount, op: ">", value: 200}]
    then: {answer: wait, for: approval, by: finance}

  - id: email-flood
    text: At most five emails an hour.
    setBy: support-lead
    who: "*"
    does: send_email
    where: "*"
    history: [{tools: send_email, withinMinutes: 60, op: ">=", value: 5}]
    then: {answer: deny}
