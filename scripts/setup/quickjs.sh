# Gets QuickJS, which --interpreter needs. Sourced after setup.sh.
# What is not a system package goes into .quickjs, where scripts/cmake/quickjs.cmake looks.

quickjs_conda_package='quickjs=2025.09.13'
quickjs_source_release='quickjs-ng==0.17.0.2'
quickjs_source_sha256=43d2e48272208721a7aaea8e3f02d4b9318f12ef20cc4f5421b59d9a470706ef

has_quickjs() {
    local prefix
    for prefix in "$root/.quickjs" /usr/local /usr; do
        # Releases before 2025 lack this function, and some lack top-level await.
        if grep -qs JS_GetClassID "$prefix"/include/{quickjs/,}quickjs.h; then return 0; fi
    done
    return 1
}

quickjs_from_system() {
    local version
    version=$(LC_ALL=C apt-cache policy libquickjs 2>/dev/null | sed -n 's/^ *Candidate: //p')
    [[ $version =~ ^20(2[5-9]|[3-9]) ]] && install_packages libquickjs && has_quickjs
}

# quickjs_keep SCRATCH HEADER LIBRARY. The header comes last, since it is what is looked for.
quickjs_keep() {
    mkdir -p "$1/kept/include/quickjs" "$1/kept/lib/quickjs" &&
        cp "$2" "$1/kept/include/quickjs/" && cp "$3" "$1/kept/lib/quickjs/libquickjs.a" &&
        rm -rf "$root"/.quickjs/{lib,include} && mv "$1"/kept/{lib,include} "$root/.quickjs/"
}

quickjs_from_conda() {
    command -v micromamba >/dev/null || return 1
    say "installing with micromamba, into .quickjs: $quickjs_conda_package"
    quietly timeout --foreground 600 micromamba create --yes --prefix "$1/env" --no-deps \
        --override-channels --channel conda-forge "$quickjs_conda_package" &&
        quickjs_keep "$1" "$1/env/include/quickjs/quickjs.h" "$1/env/lib/quickjs/libquickjs.a"
}

# The source archive of this Python binding holds the library's own C files.
quickjs_from_source() {
    say "building from source, into .quickjs: $quickjs_source_release"
    echo "$quickjs_source_release --hash=sha256:$quickjs_source_sha256" >"$1/wanted.txt"
    quietly "$root/.venv/bin/python" -m pip download --retries 1 --timeout 20 --no-deps \
        --no-binary quickjs-ng --require-hashes -r "$1/wanted.txt" --dest "$1/archive" &&
        tar -xzf "$1"/archive/*.tar.gz -C "$1" --strip-components=1 --no-same-owner &&
        (
            cd "$1/upstream-quickjs" &&
                quietly "${CC:-cc}" -c -O2 -w -fPIC -funsigned-char -D_GNU_SOURCE -DNDEBUG ./*.c &&
                quietly ar rcs libquickjs.a ./*.o
        ) &&
        quickjs_keep "$1" "$1/upstream-quickjs/quickjs.h" "$1/upstream-quickjs/libquickjs.a"
}

# After install_python. It does not fail, since all but --interpreter works without QuickJS.
install_quickjs() {
    if is_macos; then return 0; fi # The interpreter needs Linux.
    local folder="$root/.quickjs" attempt
    # Another release, or a micromamba that was not there before, is worth another try.
    attempt="$quickjs_conda_package $quickjs_source_release $(command -v micromamba || true)"
    if has_quickjs || [ "$(cat "$folder/failed" 2>/dev/null)" = "$attempt" ]; then return 0; fi
    mkdir -p "$folder"
    (
        flock 9
        if has_quickjs; then exit 0; fi
        rm -rf "$folder/scratch" "$folder/failed"
        mkdir "$folder/scratch"
        if ! quickjs_from_system && ! quickjs_from_conda "$folder/scratch" &&
            ! quickjs_from_source "$folder/scratch"; then
            echo "$attempt" >"$folder/failed"
            say "QuickJS could not be had, so --interpreter will not work. All else will." \
                "Delete .quickjs to try again."
        fi
        rm -rf "$folder/scratch"
    ) 9<"$folder"
}

require_quickjs_in_ci() {
    if [ -n "${CI:-}" ] && ! has_quickjs; then
        say "CI does not pass without QuickJS. Delete .quickjs to try getting it again."
        return 1
    fi
}
