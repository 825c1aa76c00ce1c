# The compilers and libraries with which scripts/wheel builds. Sourced after setup.sh and quickjs.sh.

# The wheel uses the system's glibc and libstdc++. The oldest that it serves are RHEL 9's: glibc
# 2.34, and the libstdc++ of GCC 11.
wheel_glibc=2.34
wheel_tools=(gxx_impl_linux-64=12.4 "sysroot_linux-64=$wheel_glibc" cmake ninja pkgconf patchelf)
# These builds of Boost are the last that need no newer libstdc++.
wheel_libraries=(
    libboost=1.86.0=hf299e74_1 libboost-devel=1.86.0=h00ab1b0_1 libboost-headers=1.86.0
    libopenssl-static=3.6.4 openssl=3.6.4 fmt=10.2.1 cli11=2.7.2 tomlplusplus=3.3.0
    libutf8proc=2.11.3 cmark-gfm=0.29.0.gfm.8 libedit=3.1.20260512 ncurses=6.6
    "$quickjs_conda_package" bubblewrap=0.11.1
)
# Only linked against: the user's system has its own.
wheel_system_libraries=(libstdcxx-ng=11.4 zlib=1.2 libzlib=1.2)
# conda-forge has no static libseccomp, and the KaTeX that pages are tested with is Debian's.
wheel_debian_packages=(libseccomp-dev libvalijson-dev libjs-katex fonts-katex fonts-wqy-microhei)

# from_conda_forge PREFIX ARGUMENTS...
from_conda_forge() {
    rm -rf "$1"
    quietly micromamba create --yes --always-copy --override-channels --channel conda-forge \
        --prefix "$@"
}

make_wheel_tools() {
    from_conda_forge "$1" "${wheel_tools[@]}"
    # This compiler would make each program look for libraries in the compiler's own folder.
    sed -i 's/%{!static:-rpath [^}]*}//' "$1"/lib/gcc/*/*/specs
}

make_wheel_libraries() {
    local prefix=$1 package record source
    # OpenSSL and ncurses have their prefix compiled in, and read settings and code from it. On a
    # user's machine anybody might be able to make the build's folder, but only root writes to /usr.
    from_conda_forge "$prefix" --relocate-prefix /usr --no-deps "${wheel_libraries[@]}"
    # Apart, since Boost's package asks for a newer libstdc++ than its libraries use.
    from_conda_forge "$prefix/system" --no-deps "${wheel_system_libraries[@]}"
    cp -a "$prefix"/system/{include,lib} "$prefix/"
    "$prefix/../tools/bin/patchelf" --remove-rpath "$prefix/bin/bwrap"
    # This release's header includes one that is not installed.
    sed -i 's/"config.h"/<stdbool.h>/' "$prefix/include/cmark-gfm-core-extensions.h"

    mkdir -p "$prefix/licenses" "$prefix/share/katex/fonts" "$prefix/share/fonts"
    for package in "${wheel_libraries[@]}"; do
        record=$(echo "$prefix/conda-meta/${package%%=*}"-[0-9]*.json)
        source=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$record")
        cp -r "$source/info/licenses" "$prefix/licenses/${source##*/}"
    done
    for package in "${wheel_debian_packages[@]}"; do
        install -D -m 644 "/usr/share/doc/$package/copyright" \
            "$prefix/licenses/$package-$(dpkg-query -W -f '${Version}' "$package" | tr : _)/copyright"
    done
    # Debian's notices refer to these.
    cp /usr/share/common-licenses/{Apache-2.0,GPL-3,LGPL-2.1} "$prefix/licenses/"

    cp -rL /usr/include/{valijson,seccomp.h,seccomp-syscalls.h} "$prefix/include/"
    cp -L /usr/lib/x86_64-linux-gnu/libseccomp.a "$prefix/lib/"
    cp -L /usr/share/javascript/katex/katex.min.{js,css} "$prefix/share/katex/"
    cp -L /usr/share/javascript/katex/fonts/*.woff2 "$prefix/share/katex/fonts/"
    cp -L /usr/share/fonts/truetype/wqy/wqy-microhei.ttc "$prefix/share/fonts/"
}

make_wheel_python() {
    quietly /usr/bin/python3 -m venv --clear "$1"
    quietly "$1/bin/python" -m pip install -r "$root/scripts/wheel_project/requirements.txt"
}

# wheel_part FOLDER PART WANTED: makes it, unless it was made for the same wishes.
wheel_part() {
    [ "$(cat "$1/$2/.made" 2>/dev/null)" != "$3" ] || return 0
    say "installing the wheel's $2, into $1/$2"
    "make_wheel_$2" "$1/$2"
    echo "$3" >"$1/$2/.made"
}

# install_wheel_toolchain FOLDER: makes tools, libraries and python in it.
install_wheel_toolchain() {
    install_packages python3-venv "${wheel_debian_packages[@]}"
    wheel_part "$1" tools "${wheel_tools[*]}"
    wheel_part "$1" libraries "${wheel_libraries[*]} ${wheel_system_libraries[*]}
$(dpkg-query -W "${wheel_debian_packages[@]}")"
    wheel_part "$1" python "$(cat "$root/scripts/wheel_project/requirements.txt")"
}
