name: gate

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # The API check builds the last release from the history.
          fetch-depth: 0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - name: Run the gate
        run: mvn -B -ntp verify -Pstress
      - name: Compare the public API with the last release
        if: ${{ !cancelled() }}
        run: scripts/check-api
      - name: Put the table in the job summary
        if: ${{ !cancelled() && hashFiles('target/reports/fault-matrix.md') != '' }}
        run: cat target/reports/fault-matrix.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: target/reports
          overwrite: true

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Pass a race file that is fixed
        uses: ./.github/actions/explore
        with:
          file: stress/examples/native/mkdir/fixed.toml
      - name: Find the race in the other
        id: race
        continue-on-error: true
        uses: ./.github/actions/explore
        with:
          file: stress/examples/native/mkdir/race.toml
          out: target/race
          junit: target/race/junit.xml
      - name: Require that finding
        env:
          CODE: ${{ steps.race.outputs.exit-code }}
        run: test "$CODE" = 1 && grep -q '<failure' target/race/junit.xml
