# The vocabulary of the cases in ../robots.yaml. Each case brings its own rules.
site: {id: orchard, name: The orchard}
authorities: [{id: inspector}, {id: grower}]
actions:
  - {id: survey, kinds: [robot, person]}
  - {id: spray, kinds: [robot, person]}
areas:
  - {id: rows, name: Rows}
  - {id: pond, name: Pond, denyRoles: [sprayer]}
roles:
  - {id: sprayer, name: Sprayer, kind: robot, actions: [survey, spray]}
  - {id: picker, name: Picker, kind: person, actions: [survey, spray]}
facts:
  - {id: storm, type: boolean, required: true}
  - {id: litres, type: number, min: 0}
limits:
  - {id: maxLitres, requestedFact: litres}
