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
