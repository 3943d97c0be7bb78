# A rulebook for robots and people on a site. Check it with `ruleproof audit` after every edit.
site: { id: depot, name: Parcel depot }

# Who can set rules and give approvals, highest first.
authorities:
  - { id: safety, name: Safety officer }
  - { id: site-manager, name: Site manager }

# Every request names one area. `allowRoles` keeps all other roles out.
areas:
  - { id: floor, name: Sorting floor, tags: [shared] }
  - { id: dock, name: Loading dock, tags: [shared] }
  - { id: office, name: Office, allowRoles: [handler] }

# What rules can test. Your harness supplies them, the time included: the engine has no clock.
facts:
  - { id: time, type: time, required: true }
  - { id: people_near, type: number, integer: true, min: 0, required: true }
  - { id: speed, type: number, min: 0, description: The speed asked for }
  - { id: load_kg, type: number, min: 0 }

# Ceilings that a rule can hand to the robot along with its answer.
limits:
  - { id: max_speed, unit: m/s, requestedFact: speed }

actions:
  - { id: drive, kinds: [robot], effects: [{ op: move }] }
  - { id: walk, kinds: [person], effects: [{ op: move }] }
  # Rules may test only facts that are sure to be there.
  - { id: lift, kinds: [robot, person], requires: [load_kg] }

# A role may take the actions that it lists, unless a rule says otherwise.
roles:
  - { id: carrier, name: Carrier robot, kind: robot, actions: [drive, lift] }
  - { id: handler, name: Parcel handler, kind: person, actions: [walk, lift] }

# The answer to an action that is not declared: deny, or wait-for-approval.
otherwise: deny

# Every matching rule counts and the strictest answer wins: allow < limit < wait < deny.
# `who`, `does` and `where` take ids, "*", "tag:…" and "!…". YAML needs quotes around * and !.
rules:
  - id: no-overload
    text: A robot never lifts more than 80 kg.
    who: kind:robot
    does: lift
    where: "*"
    when: [{ fact: load_kg, op: ">", value: 80 }]
    then: { answer: deny, instead: Split the load. }
    never: true # Decided before all other rules.
    setBy: safety

  - id: slow-near-people
    text: Near people, a robot drives at walking pace.
    who: kind:robot
    does: drive
    where: tag:shared
    when: [{ fact: people_near, op: ">", value: 0 }]
    then: { answer: limit, limits: { max_speed: 0.8 } }
    setBy: safety

  - id: lift-when-clear
    text: A robot waits until nobody is near before it lifts.
    who: kind:robot
    does: lift
    where: tag:shared
    when: [{ fact: people_near, op: ">", value: 0 }]
    then: { answer: wait, for: condition }
    setBy: safety

  - id: dock-at-night
    text: At night, a robot needs the site manager's approval to drive onto the dock.
    who: kind:robot
    does: drive
    where: dock
    when: [{ fact: time, op: between, from: "22:00", to: "06:00" }]
    then: { answer: wait, for: approval, by: site-manager }
    setBy: site-manager

# Only an approval signed by one of these keys clears a wait. Nobody can sign for this one, which is
# the SHA-256 of "Replace this key". Put in the public key from `ruleproof keygen`.
trustedKeys:
  - keyId: placeholder
    publicKey: "5ec80f2247072ad44c8aa38dfecc707a7a478f0d06e14d35de7df1f3338e8dff"
    authority: site-manager
