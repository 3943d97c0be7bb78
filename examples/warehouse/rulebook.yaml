# A warehouse with two kinds of robot. Try:
#   ruleproof audit    rulebook.yaml
#   ruleproof plan     rulebook.yaml plan.yaml
#   ruleproof backtest rulebook.yaml shift.jsonl
site: {id: warehouse, name: North warehouse}

# Highest first.
authorities:
  - {id: safety, name: Safety officer}
  - {id: site-manager, name: Site manager}

actions:
  - {id: drive, kinds: [robot], tags: [motion], effects: [{op: move}]}
  - {id: scan, kinds: [robot]}
  - id: lift
    kinds: [robot]
    requires: [loadKg]
    effects: [{op: set, fact: loaded, value: true}]
  - id: set_down
    kinds: [robot]
    effects: [{op: set, fact: loaded, value: false}]

areas:
  - {id: racks, name: Racks}
  - {id: packing, name: Packing, tags: [staffed]}
  - {id: office, name: Office, tags: [staffed], denyRoles: [forklift]}
  - {id: charger, name: Charger}

roles:
  - {id: scout, name: Scout, kind: robot, actions: [drive, scan]}
  - {id: forklift, name: Forklift, kind: robot, inherits: scout, actions: [lift, set_down]}

facts:
  - {id: people, type: number, integer: true, min: 0, required: true}
  - {id: time, type: time, required: true}
  - {id: alarm, type: boolean, default: false}
  - {id: loaded, type: boolean, default: false}
  - {id: loadKg, type: number, min: 0}
  - {id: speed, type: number, min: 0}

limits:
  - {id: maxSpeed, unit: m/s, requestedFact: speed}

rules:
  - id: stop-on-alarm
    text: While the alarm sounds, robots do nothing.
    setBy: safety
    never: true
    who: "*"
    does: "*"
    where: "*"
    when: [{fact: alarm, op: "==", value: true}]
    then: {answer: deny}

  - id: walking-pace
    text: Robots go at walking pace.
    setBy: safety
    who: "*"
    does: tag:motion
    where: "*"
    then: {answer: limit, limits: {maxSpeed: 1.5}}

  - id: creep-when-loaded
    text: A loaded forklift creeps where people work.
    setBy: site-manager
    who: forklift
    does: tag:motion
    where: tag:staffed
    when: [{fact: loaded, op: "==", value: true}]
    then: {answer: limit, limits: {maxSpeed: 0.5}}

  - id: clear-floor
    text: Nothing over 200 kg is lifted while people are near.
    setBy: safety
    who: "*"
    does: lift
    where: "*"
    when:
      - {fact: loadKg, op: ">", value: 200}
      - {fact: people, op: ">", value: 0}
    then: {answer: wait, for: condition}

  - id: scan-budget
    text: An area is scanned at most twice an hour.
    setBy: site-manager
    who: "*"
    does: scan
    where: "*"
    history: [{actions: scan, sameArea: true, withinMinutes: 60, op: ">=", value: 2}]
    then: {answer: deny}

  - id: quiet-nights
    text: Robots stay out of the office at night.
    setBy: site-manager
    who: scout
    does: drive
    where: office
    when: [{fact: time, op: between, from: 20:00, to: 06:00}]
    then: {answer: deny}

planRules:
  - id: look-first
    text: A forklift scans an area before it lifts there.
    setBy: safety
    who: forklift
    check: {kind: before, first: scan, then: lift, sameArea: true}

  - id: end-on-charge
    text: Every plan ends at the charger.
    setBy: site-manager
    who: "*"
    check: {kind: ends_in, areas: charger}
