# The vocabulary of the cases in ../agents.yaml. Each case brings its own rules.
id: clinic
name: The clinic
authorities: [{id: regulator}, {id: clinic}]
tools:
  - {id: look_up, kinds: [agent, human]}
  - {id: prescribe, kinds: [agent, human]}
scopes:
  - {id: ward, name: Ward}
  - {id: pharmacy, name: Pharmacy, denyRoles: [assistant]}
roles:
  - {id: assistant, name: Assistant, kind: agent, tools: [look_up, prescribe]}
  - {id: nurse, name: Nurse, kind: human, tools: [look_up, prescribe]}
facts:
  - {id: lockdown, type: boolean, required: true}
  - {id: doseMg, type: number, min: 0}
limits:
  - {id: maxDoseMg, requestedFact: doseMg}
