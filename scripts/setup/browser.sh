# What the tests of reports read them with. Sourced after setup.sh, and not for scripts/run.

# Call it after install_python. What cannot be fetched has its tests skipped, or failed in CI.
install_report_test_tools() {
    local wanted="$root/test/report/viewers/package.json" viewers="$root/.venv/viewers"
    local wheels="$root/.venv/wheels"
    install_packages cmark-gfm pandoc poppler-utils
    command -v chromium >/dev/null || install_packages chromium ||
        say "Chromium could not be installed"
    command -v npm >/dev/null || install_packages npm

    if ! cmp -s "$wanted" "$viewers/package.json" || [ ! -d "$viewers/node_modules" ]; then
        say "installing with npm, into .venv/viewers: the parsers of Markdown viewers"
        mkdir -p "$viewers"
        cp "$wanted" "$viewers"
        quietly npm install --prefix "$viewers" --ignore-scripts --no-audit --no-fund ||
            rm -rf "$viewers"
    fi
    # The package of docs/examples/data-analysis.
    [ -d "$wheels" ] ||
        quietly "$root/.venv/bin/python" -m pip download --retries 1 --no-deps -d "$wheels" \
            tabulate==0.9.0 || rm -rf "$wheels"
}
