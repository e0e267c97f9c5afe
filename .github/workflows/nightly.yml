name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - name: Run one shard of the deep gate
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: mvn -B -ntp verify -Pstress -Dlockstep.depth=deep "-Dlockstep.shard=$SHARD"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: target/reports
          overwrite: true

  propose:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - name: Fail on a guard of the store that no test defends
        run: scripts/fault-matrix propose impl
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: mutants
          path: target/reports
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: target/shards
      - name: Merge the shards, and fail if one is missing
        run: scripts/fault-matrix merge target/shards/* --out target/reports
      - name: Put the table in the job summary
        if: ${{ !cancelled() && hashFiles('target/reports/fault-matrix.md') != '' }}
        run: cat target/reports/fault-matrix.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: target/reports
          overwrite: true
      - name: Fail if a shard failed
        if: ${{ needs.shard.result != 'success' }}
        run: |
          echo "::error::A shard failed. Its own artifact names the tests."
          exit 1
