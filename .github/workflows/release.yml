# Builds the archives, tries each on its own system, and for a tag puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # In an old image, since a program needs a C library as new as the one it was built with.
          - { system: linux, runner: ubuntu-24.04, container: "rust:1.95-bookworm", command: tools/dist }
          - { system: windows, runner: ubuntu-24.04, command: tools/dist windows }
          - { system: macos, runner: macos-15, command: tools/dist }
          - { system: macos-intel, runner: macos-15-intel, command: tools/dist }
    name: Build for ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: ${{ matrix.command }} --output dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/brushfire-*
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, unpack: tar -xf }
          - { system: windows, runner: windows-2022, unpack: 7z x }
          - { system: macos, runner: macos-15, unpack: tar -xf }
          - { system: macos-intel, runner: macos-15-intel, unpack: tar -xf }
    name: Try on ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.system }}
      - if: matrix.system == 'linux'
        run: sudo apt-get update -qq && sudo apt-get install -qqy libasound2t64
      - run: ${{ matrix.unpack }} brushfire-*
      - run: |
          cd brushfire-*/
          ./brushfire sim arena --no-content --bots 8 --seconds 60
          ./brushfire test examples/homing --no-content
          ./brushfire new weapon zapper
          ./brushfire pack zapper -o zapper.pk3
          ./brushfire install zapper.pk3

  publish:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes brushfire-*
        env:
          GH_TOKEN: ${{ github.token }}
