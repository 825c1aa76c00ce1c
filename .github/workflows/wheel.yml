name: Wheel

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none

      # A few files of the wheel are Debian's, and those of Debian 12 are the tested ones.
      - name: Build it in Debian 12
        run: |
          docker run --rm --volume "$PWD:/mathsolver" \
            --volume "$RUNNER_TEMP/bin/micromamba:/usr/local/bin/micromamba:ro" debian:12 \
            sh -ec 'apt-get update && apt-get install -y ca-certificates && /mathsolver/scripts/wheel'

      - name: See that the tag is its version
        if: ${{ github.ref_type == 'tag' }}
        run: ls dist/mathsolver-"${GITHUB_REF_NAME#v}"-*.whl

      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  # The oldest Ubuntu that it is meant for, with that system's Python.
  try:
    needs: build
    runs-on: ubuntu-22.04
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: wheel

      - name: Install it and use it
        run: |
          pipx install --python /usr/bin/python3 ./mathsolver-*.whl
          mathsolver doctor
          mathsolver "solve x^2 = 4 and plot it" --format html
          mathsolver sandbox exec "python3 -c 'import sympy'"

  # A draft, which only the repository's maintainers see until one of them publishes it.
  release:
    needs: try
    if: ${{ github.ref_type == 'tag' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: wheel

      - name: Attach it to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.whl
