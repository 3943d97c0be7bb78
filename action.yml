name: ruleproof
description: Fails when a rulebook for AI agents or robots is not safe to release, and shows the request that breaks it.
branding:
  icon: check-square
  color: green

inputs:
  rulebook:
    description: The rulebook or its source, in JSON or YAML.
    required: true
  base:
    description: The Git revision whose rulebook this one may not loosen. Empty for no comparison.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  properties:
    description: A file of properties to prove.
  tests:
    description: Files of tests to run, one a line.
  log:
    description: A log of events to replay.
  accept:
    description: A file of findings and loosenings that the team accepts.
  fail-on:
    description: "The mildest finding that fails: conflict, warning or info."
    default: conflict

outputs:
  verdict:
    description: pass, fail, or unknown when there is no verdict. Only pass lets the step succeed.
    value: ${{ steps.gate.outputs.verdict }}
  sarif:
    description: The audit as a SARIF file, for code scanning.
    value: ${{ steps.gate.outputs.sarif }}
  html:
    description: The audit as one HTML page.
    value: ${{ steps.gate.outputs.html }}

# Inputs reach the scripts only through the environment, so none can become a command.
runs:
  using: composite
  steps:
    - id: sources
      name: Identify the sources
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh" identify'
    - name: Restore an earlier build
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/ruleproof-build
        key: ruleproof-${{ steps.sources.outputs.key }}
    - name: Install ruleproof
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh" install'
    - id: gate
      name: Audit the rulebook
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/gate.sh"'
      env:
        RULEBOOK: ${{ inputs.rulebook }}
        BASE: ${{ inputs.base }}
        PROPERTIES: ${{ inputs.properties }}
        TESTS: ${{ inputs.tests }}
        LOG: ${{ inputs.log }}
        ACCEPT: ${{ inputs.accept }}
        FAIL_ON: ${{ inputs.fail-on }}
