# The packages for macOS. Sourced by setup.sh where there is Homebrew.

homebrew_prefix=$(brew --prefix)
# Apple's own Python is too old.
homebrew_python=$homebrew_prefix/opt/python@3.13/bin/python3.13
# libedit is keg-only, because macOS has an older one.
homebrew_prefixes="$homebrew_prefix/opt/libedit;$homebrew_prefix/opt/openssl@3;$homebrew_prefix"

install_formulae() {
    local formula missing=()
    # Asking brew would add a second to every run.
    for formula; do
        [ -e "$homebrew_prefix/opt/$formula" ] || missing+=("$formula")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing with Homebrew: ${missing[*]}"
    quietly brew install --formula "${missing[@]}"
}

install_homebrew_build_tools() {
    if ! xcode-select --print-path >/dev/null 2>&1; then
        say "there is no compiler. Run xcode-select --install, and then this again."
        return 1
    fi
    install_formulae cmake ninja pkgconf python@3.13 boost openssl@3 fmt cli11 utf8proc libedit \
        tomlplusplus cmark-gfm valijson doctest libvterm
}
