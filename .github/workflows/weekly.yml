name: Weekly

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  slowest:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal
      - run: rustup default stable
      - run: bash .ci/weekly

  # A standard runner has too little memory and disk. To run this job, set the repository's
  # variable LARGE_RUNNER to the label of one with 24 GiB of memory and 60 GB of free disk.
  ten-rows:
    if: vars.LARGE_RUNNER != ''
    runs-on: ${{ vars.LARGE_RUNNER }}
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal
      - run: rustup default stable
      - run: bash .ci/weekly ten-rows
