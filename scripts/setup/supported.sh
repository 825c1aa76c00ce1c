# Tells at once whether scripts/run can build here. Sourced after setup.sh.

offer_other_ways() {
    cat >&2 <<OTHER_WAYS

Two ways need neither a compiler nor root. docs/install.md has both.

  The program, on x86-64 Linux with glibc 2.34 or later, such as Ubuntu 22.04.
  scripts/wheel makes its wheel on a newer system, or in a container. Then:
      pipx install ./mathsolver-*.whl

  solve, check and grade for Python 3.10 or later, on any system:
      python3 -m pip install $(printf %q "$root/src/python")
OTHER_WAYS
    exit 1
}

cannot_build() {
    say "scripts/run cannot build here, and has installed nothing: $*"
    if is_macos; then say "with Homebrew, it installs what is missing: see docs/macos.md."; fi
    offer_other_ways
}

# is_at_least WANTED TEXT: whether the first version number in TEXT is WANTED or later.
is_at_least() {
    [[ $2 =~ ([0-9]+)\.([0-9]+) ]] &&
        ((BASH_REMATCH[1] * 1000 + 10#${BASH_REMATCH[2]} >= ${1%.*} * 1000 + ${1#*.}))
}

# Prints the system's name if it is, or comes from, a release before Debian 12 or Ubuntu 24.04.
release_if_too_old() (
    file=${MATHSOLVER_OS_RELEASE:-/etc/os-release}
    [ ! -r "$file" ] || source "$file"
    case ${UBUNTU_CODENAME:-${DEBIAN_CODENAME:-${VERSION_CODENAME:-}}} in
    stretch | buster | bullseye | xenial | bionic | focal | jammy | kinetic | lunar | mantic)
        echo "${PRETTY_NAME:-this system}"
        ;;
    esac
)

# Prints those that are missing or too old, each after a comma.
lacking_tools() {
    local macros compiler=no
    macros=$(${CXX:-c++} -dM -E -x c++ /dev/null 2>/dev/null || true)
    if [[ $macros =~ __clang_major__\ ([0-9]+) ]]; then
        ((BASH_REMATCH[1] < 19)) || compiler=yes
    elif [[ $macros =~ __GNUC__\ ([0-9]+) ]]; then
        ((BASH_REMATCH[1] < 12)) || compiler=yes
    fi
    [ $compiler = yes ] || printf ', g++ 12 or clang 19'
    is_at_least 3.25 "$(cmake --version 2>/dev/null)" || printf ', CMake 3.25'
    command -v ninja >/dev/null || command -v make >/dev/null || printf ', make'
    command -v pkg-config >/dev/null || command -v pkgconf >/dev/null || printf ', pkg-config'
}

# CMake knows best where libraries may be, and which versions will do. Prints its first complaint.
lacking_library() {
    local scratch generator="Unix Makefiles" output
    scratch=$(mktemp -d)
    if command -v ninja >/dev/null; then generator=Ninja; fi
    if ! output=$(cmake -S "$root" -B "$scratch" -G "$generator" 2>&1 </dev/null); then
        echo "CMake says:"
        # Only a line before the error names what pkg-config did not find.
        sed -n '/^CMake Error/q; s/^-- \(  .*[Pp]ackage .*\)/\1/p' <<<"$output"
        sed -n '/^CMake Error/,$p' <<<"$output" | sed -n '2,12 { /^ *$/d; /^[^ ]/q; p; }' |
            grep '^ ' || tail -n 5 <<<"$output"
    fi
    rm -rf "$scratch"
}

require_supported_system() {
    local lacking
    if command -v apt-get >/dev/null && [ "$(uname)" = Linux ]; then
        lacking=$(release_if_too_old)
        [ -z "$lacking" ] || cannot_build "the packages of $lacking are too old. It takes g++ 12," \
            "CMake 3.25 and Boost 1.81, as in Debian 12 and Ubuntu 24.04."
    elif ! has_homebrew && [ ! -e "$root/build/build.ninja" ] && [ ! -e "$root/build/Makefile" ]; then
        lacking=$(lacking_tools)
        [ -z "$lacking" ] || cannot_build "there is no apt, and these are missing or too old:" \
            "${lacking#, }."
        lacking=$(lacking_library)
        [ -z "$lacking" ] || cannot_build "there is no apt, and a library is missing or too old." \
            "install_build_tools in scripts/setup.sh lists them. $lacking"
    fi
}
