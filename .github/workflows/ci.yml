name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # The local sandbox needs user namespaces. Ubuntu forbids them, in containers too.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      # The scripts install Debian 12's packages, and the providers' clients need a newer Node than
      # its own. The tests mount, and start sshd and Podman, which needs cgroups that it can write.
      - name: Start Debian 12
        run: |
          docker run --detach --name ci --init --privileged --cgroupns=host \
            --workdir /mathsolver node:22-bookworm-slim sleep infinity
          docker cp . ci:/mathsolver

      # There is no outside test data here, so the tests on it are reported as skipped.
      - name: Build, test and lint
        run: docker exec ci .ci/run

      # Only this step has the key, and no pull request reaches it. `if` cannot read a secret.
      - name: Ask the live service
        if: ${{ github.event_name != 'pull_request' }}
        timeout-minutes: 10
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          if [ -z "$ANTHROPIC_API_KEY" ]; then
            echo "::notice::There is no secret ANTHROPIC_API_KEY, so doctor --live was not run."
          else
            docker exec --env ANTHROPIC_API_KEY ci build/mathsolver doctor --live
          fi

  # Nobody has seen this job run, so its failure fails nothing. Once it passes, delete
  # continue-on-error.
  macos:
    runs-on: macos-15
    timeout-minutes: 60
    continue-on-error: true
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Set up, build and answer a question
        run: /bin/bash scripts/run check "integrate x*sin(x)" --answer "sin(x) - x*cos(x) + C"

      - name: Solve one, and store it
        run: build/mathsolver solve "solve x^2 - 5x + 6 = 0" --out "$RUNNER_TEMP/out"

      - name: Test
        run: /bin/bash scripts/test-portable
