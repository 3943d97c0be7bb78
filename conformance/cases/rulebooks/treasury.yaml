# For the enforcement cases. The key's seed is the byte 07, 32 times.
id: treasury
name: Treasury
authorities: [{id: board}]
trustedKeys:
  - {keyId: chair, authority: board, publicKey: "ea4a6c63e29c520abef5507b132ec5f9954776aebebe7b92421eea691446d22c"}
tools:
  - {id: pay, kinds: [agent], args: {sum: {fact: sum}}, requires: [sum, spent]}
  - {id: look, kinds: [agent]}
  - {id: approval_refused, kinds: [agent]}
scopes: [{id: bank, name: Bank}]
roles:
  - {id: clerk, name: Clerk, kind: agent, tools: [pay, look]}
  - {id: intern, name: Intern, kind: agent, tools: [look]}
facts:
  - {id: sum, type: number, min: 0}
  - {id: spent, type: number, min: 0}
rules:
  - {id: large, text: Large sums wait., setBy: board, who: "*", does: pay, where: "*",
     when: [{fact: sum, op: ">", value: 50}], then: {answer: wait, for: approval, by: board}}
  - {id: cap, text: The budget is 200., setBy: board, who: "*", does: pay, where: "*",
     when: [{fact: spent, op: ">", value: 200}], then: {answer: deny}}
  - {id: suspect, text: Two refused approvals stop an agent., setBy: board, who: "*", does: "*", where: "*",
     history: [{tools: approval_refused, withinMinutes: 60, op: ">=", value: 2}], then: {answer: deny}}
