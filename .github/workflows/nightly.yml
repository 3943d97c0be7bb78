name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed; by default, the number of this run
        required: false

permissions:
  contents: read

jobs:
  differential:
    name: Shard ${{ matrix.shard }} on the ${{ matrix.z3 }} Z3
    # Its libz3-dev is 4.8.12, the oldest that ruleproof supports.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        z3: [oldest, newest]
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable
      - name: Install the oldest Z3
        if: matrix.z3 == 'oldest'
        run: sudo apt-get update && sudo apt-get install --yes libz3-dev
      - name: Install the newest Z3
        if: matrix.z3 == 'newest'
        run: |
          python3 -m pip install --target "$RUNNER_TEMP/z3" 'z3-solver>=5,<6'
          lib=$RUNNER_TEMP/z3/z3/lib
          printf '%s\n' Z3_NO_PKG_CONFIG=1 "Z3_LIBRARY_PATH_OVERRIDE=$lib" "LD_LIBRARY_PATH=$lib" >> "$GITHUB_ENV"
      - run: scripts/nightly 20m "$SHARD/4"
        env:
          SHARD: ${{ matrix.shard }}
          SEED: ${{ inputs.seed || github.run_id }}
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: failures-${{ matrix.z3 }}-${{ matrix.shard }}
          path: target/nightly

  readers:
    name: Read ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [rulebook, source, request, plan, log, properties]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: scripts/fuzz-smoke 600 "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: crashes-${{ matrix.target }}
          path: fuzz/artifacts
