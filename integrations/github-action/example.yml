name: Tests
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  unit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - id: tests
        run: pytest -v 2>&1 | tee tests.log
        shell: bash # which sets pipefail
        continue-on-error: true # the next step decides; leave this out to never be excused
      - uses: OWNER/faultline/integrations/github-action@main
        if: ${{ !cancelled() }}
        with:
          log: tests.log
          outcome: ${{ steps.tests.outcome }}
          server: ${{ vars.FAULTLINE_SERVER }}
          token: ${{ secrets.FAULTLINE_TOKEN }}
