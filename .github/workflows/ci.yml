name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, since Ubuntu's Chromium is a snap.
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: bash .ci/run
