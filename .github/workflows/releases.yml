# Qualifies each target's latest release, and publishes the report with the releases before it.
# In the repository's settings, the source of Pages must be GitHub Actions.
name: Releases

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: releases

jobs:
  qualify:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [reference, omp, pi-subagents, claude-code, codex, opencode, gemini-cli]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: pip install --constraint constraints.txt .
      - uses: actions/cache@v4
        with:
          path: runs
          key: runs-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: runs-${{ matrix.target }}-
      - run: .ci/qualify-latest "$TARGET" runs
        env:
          TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: runs-${{ matrix.target }}
          path: runs
          include-hidden-files: true
          overwrite: true

  publish:
    needs: qualify
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install --constraint constraints.txt .
      - uses: actions/download-artifact@v5
        with:
          pattern: runs-*
          merge-multiple: true
          path: runs
      - name: Write the pages
        run: |
          assay report runs/*/latest/ --out site/index.html
          for target in runs/*; do
            assay report "$target"/[0-9]*/ --out "site/${target#runs/}.html"
          done
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
