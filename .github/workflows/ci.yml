name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt
      - run: rustup default stable
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: rustup toolchain install stable --profile minimal
      - run: rustup default stable
      - name: Build and test the program
        run: |
          cargo test --locked
          cargo build --locked --release
          test "$(target/release/tourcount count 8x8)" = 13267364410532
      - name: Build the source distribution, and the wheel from it
        run: |
          pip install build
          python -m build python --outdir dist
      - name: Test the wheel
        run: |
          pip install "$(echo dist/*.whl)[test]"
          pytest python
      - name: Put the notices beside the program
        run: |
          cp python/LICENSE-* target/release
          cp data/README.md target/release/LICENSE-DATA.md
      - uses: actions/upload-artifact@v7
        with:
          name: tourcount-${{ matrix.system }}
          path: |
            dist
            target/release/tourcount
            target/release/tourcount.exe
            target/release/LICENSE-*
