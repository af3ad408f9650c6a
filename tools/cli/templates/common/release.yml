# On GitHub, a tag such as v0.1.0 checks, tests and packs the mod, and attaches the pack to a release.
# Set the repository variable BRUSHFIRE_URL to the address of Brushfire's archive for Linux.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Get Brushfire
        env:
          URL: ${{ vars.BRUSHFIRE_URL }}
        run: |
          sudo apt-get update -qq && sudo apt-get install -qqy libasound2t64 mesa-vulkan-drivers
          mkdir "$RUNNER_TEMP/brushfire"
          curl -fsSL "${URL:?Set the repository variable BRUSHFIRE_URL}" | tar -xz --strip-components 1 -C "$RUNNER_TEMP/brushfire"
          echo "$RUNNER_TEMP/brushfire" >>"$GITHUB_PATH"
      - run: brushfire check .
      - run: brushfire test .
      - run: brushfire pack . -o "$RUNNER_TEMP/{id}-$GITHUB_REF_NAME.pk3"
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes "$RUNNER_TEMP"/*.pk3
        env:
          GH_TOKEN: ${{ github.token }}
