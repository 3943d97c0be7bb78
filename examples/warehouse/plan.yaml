# A forklift fetches a pallet. The plan breaks one plan rule: it does not end at the charger.
participant: {id: forklift-1, kind: robot, roleId: forklift}
initialFacts: {people: 0, speed: 1}
now: 2026-10-05T08:00:00Z
clock: time
stepDurationSeconds: 90
steps:
  - {action: scan, area: racks}
  - {action: lift, facts: {loadKg: 350}}
  - {action: drive, area: packing, facts: {people: 3}}
  - {action: set_down}
