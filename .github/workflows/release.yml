name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: scripts/wheel
      - if: runner.os != 'Linux'
        env:
          # As in scripts/wheel, this also brings back every vector level.
          RUSTFLAGS: -C strip=symbols
        run: |
          python -m pip install "maturin>=1.9.4,<2"
          maturin build --release --out dist
      - name: Test the wheel
        run: |
          python -m pip install "pip>=25.1"
          python -m pip install dist/*.whl --group test
          python -m pytest
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  oldest:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: scripts/test-oldest

  # PyPI must list this workflow and the `pypi` environment as the project's trusted publisher.
  pypi:
    if: github.ref_type == 'tag'
    needs: [wheels, oldest]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: artifacts
      - name: Gather the wheels and one sdist
        run: |
          mkdir dist
          cp artifacts/*/*.whl artifacts/dist-ubuntu-24.04/*.tar.gz dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  release:
    if: github.ref_type == 'tag'
    needs: [wheels, oldest]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: artifacts
      - name: Attach the wheels and one sdist to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: >
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes
          artifacts/*/*.whl artifacts/dist-ubuntu-24.04/*.tar.gz
