# Formats, lints, type-checks and tests each change.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Debian, whose packages tools/test installs. The tests of discovery make network namespaces.
    container: { image: "rust:1.95-bookworm", options: --privileged }
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            /usr/local/cargo/registry
            target
          key: test-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - run: tools/test
