name: Matrix

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: matrix-${{ github.ref }}
  cancel-in-progress: true

jobs:
  pins:
    runs-on: ubuntu-latest
    outputs:
      versions: ${{ steps.lock.outputs.versions }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Read the lock file
        id: lock
        shell: bash
        run: |
          versions=$(.github/pinned-versions | jq --raw-input . | jq --slurp --compact-output .)
          echo "versions=$versions" >> "$GITHUB_OUTPUT"

  release:
    name: Kubernetes ${{ matrix.version }}
    needs: pins
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        version: ${{ fromJSON(needs.pins.outputs.versions) }}
    env:
      VERSION: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: cargo xtask matrix --kubernetes "$VERSION" -o markdown >> "$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.version }}
          path: |
            target/matrix/matrix.json
            /tmp/kubesmith-*.log
