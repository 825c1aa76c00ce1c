# Installs what is missing and builds. Sourced by the other scripts, with `root` set.
# Everything it says goes to standard error, and it leaves standard input alone.
# It must run under macOS's bash 3.2, where `set -u` takes an empty array for unset.

say() { echo "mathsolver: $*" >&2; }

is_macos() { [ "$(uname)" = Darwin ]; }
has_homebrew() { is_macos && command -v brew >/dev/null; }
if has_homebrew; then source "$root/scripts/setup/homebrew.sh"; fi

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "this needs root, and there is no sudo. As root, run: $*"
        return 1
    fi
}

can_be_root() {
    [ "$(id -u)" = 0 ] || { command -v sudo >/dev/null &&
        sudo -p "mathsolver: to install packages with apt, sudo needs the password of %p: " true; }
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || { echo "$output" | tail -n 40 >&2; return 1; }
}

# stage NAME COMMAND...: says how long the command took. If it fails, `set -e` ends the script.
stage() {
    local name=$1 began=$SECONDS
    shift
    "$@"
    say "$name took $(((SECONDS - began) / 60)) min $(((SECONDS - began) % 60)) s"
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        [ -d "$root/build" ] || say "there is no apt here; install the equivalents of: $*"
        return 0
    fi
    local installed package missing=()
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! can_be_root; then
        say "packages are missing, and you cannot become root. An administrator can run:" \
            "apt-get install --no-install-recommends ${missing[*]}"
        return 1
    fi
    say "installing with apt: ${missing[*]}"
    # One dead repository fails the update, though the others may well serve.
    as_root apt-get update -qq >&2 </dev/null || true
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_build_tools() {
    if has_homebrew; then
        install_homebrew_build_tools
        return
    fi
    # Debian 12's default Boost is 1.74, which has neither JSON nor URL.
    local boost=
    if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then boost=1.81; fi
    install_packages g++ make cmake ninja-build pkgconf ca-certificates \
        "libboost$boost-dev" "libboost-json$boost-dev" "libboost-url$boost-dev" \
        libssl-dev libfmt-dev libcli11-dev libutf8proc-dev doctest-dev zlib1g-dev libseccomp-dev \
        libedit-dev libvterm-dev libtomlplusplus-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libjs-katex \
        libvalijson-dev python3-venv bubblewrap fonts-wqy-microhei
}

# install_python REQUIREMENTS [DISTRIBUTION_PACKAGES_FOR_THE_FALLBACK...]
install_python() {
    local venv="$root/.venv" requirements="$root/scripts/$1" python=/usr/bin/python3
    local stamp="$venv/.$1" wanted
    shift
    wanted=$(cat "$root"/scripts/requirements*.txt)
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return 0
    fi
    if has_homebrew; then python=$homebrew_python; fi
    [ -x "$python" ] || python=python3
    say "installing with pip, into .venv: the packages in scripts/${requirements##*/}"
    [ -x "$venv/bin/python" ] || quietly "$python" -m venv --clear "$venv"
    if ! quietly "$venv/bin/python" -m pip install --retries 1 --timeout 20 -r "$requirements"; then
        if is_macos; then
            say "pip could not install them. Check the network and pip's settings, and run this again."
            return 1
        fi
        say "pip could not install them, so the distribution's SymPy and Matplotlib are used" \
            "instead. Delete .venv to try pip again."
        # Without munkres, Matplotlib brings SciPy, which on Debian 12 conflicts with Boost 1.81.
        install_packages python3-munkres python3-sympy python3-matplotlib python3-lark "$@"
        quietly "$python" -m venv --system-site-packages "$venv"
    elif ! quietly "$venv/bin/python" -m pip install --retries 1 --timeout 20 --only-binary=:all: \
        -r "$root/scripts/requirements-proof.txt"; then
        say "pip could not install python-flint, Z3 and Pint, so the check will decide fewer" \
            "answers, and units will not be converted."
    fi
    echo "$wanted" >"$stamp"
}

cores() { if is_macos; then sysctl -n hw.ncpu; else nproc; fi; }

spare_gigabytes() {
    if is_macos; then
        echo $(($(sysctl -n hw.memsize) / 2000000000 + 1))
    else
        awk '/^MemAvailable/ { print int($2 / 1e6) + 1 }' /proc/meminfo
    fi
}

# with_lock FOLDER COMMAND...: after install_python, since macOS has no flock.
with_lock() {
    if is_macos; then
        "$root/.venv/bin/python" -c 'import fcntl, os, sys
lock = os.open(sys.argv[1], os.O_RDONLY)
fcntl.flock(lock, fcntl.LOCK_EX)
os.set_inheritable(lock, True)
os.execvp(sys.argv[2], sys.argv[2:])' "$@"
    else
        flock "$@"
    fi
}

# build FOLDER TARGET [CMAKE_OPTIONS...]
build() {
    local folder="$root/$1" target=$2 configure jobs memory
    shift 2
    if [ ! -e "$folder/build.ninja" ] && [ ! -e "$folder/Makefile" ]; then
        say "building in ${folder##*/}/, which takes a few minutes the first time"
        configure=(cmake -S "$root" -B "$folder")
        if [ ! -e "$folder/CMakeCache.txt" ] && command -v ninja >/dev/null; then
            configure+=(-G Ninja)
        fi
        # Without this sloppiness ccache keeps nothing that uses a precompiled header.
        if command -v ccache >/dev/null; then
            configure+=("-DCMAKE_CXX_COMPILER_LAUNCHER=env;CCACHE_SLOPPINESS=pch_defines,time_macros;ccache")
        fi
        if has_homebrew; then configure+=("-DCMAKE_PREFIX_PATH=$homebrew_prefixes"); fi
        quietly "${configure[@]}" "$@"
    fi
    # A compiler takes up to a gigabyte here.
    jobs=$(cores)
    memory=$(spare_gigabytes)
    quietly with_lock "$folder" cmake --build "$folder" --target "$target" \
        --parallel $((jobs < memory ? jobs : memory))
}
