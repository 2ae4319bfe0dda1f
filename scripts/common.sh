# shellcheck shell=bash
# What the scripts share. Source it; it sets ROOT to the project's folder.

set -euo pipefail

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
BUILD_PACKAGES=(gcc libc6-dev libssl-dev meson ninja-build openssl pkg-config python3)

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Prints the comment that the calling script opens with.
usage() {
    sed -n '2,/^$/s/^# \{0,1\}//p' "$0"
}

# Prints a command as it could be typed, then runs it.
show() {
    printf '$%s\n' "$(printf ' %q' "$@")" >&2
    "$@"
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo; run this as root, then try again: $*"
    fi
}

# Installs those of these Debian packages that are missing. Elsewhere, only names them.
need_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} > 0)); then
        echo "Installing the missing packages: ${missing[*]}" >&2
        as_root apt-get -qq update >&2 || echo "Going on with the package lists at hand." >&2
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get -qq install --no-install-recommends "${missing[@]}" >&2
    fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

need_writable() {
    if ! mkdir -p "$1" 2>/dev/null || [[ ! -w $1 ]]; then
        die "cannot write to $1; copy the project to a folder where you can"
    fi
}

# configure FOLDER [MESON OPTION...]: sets a build folder up, or applies the options to it.
configure() {
    local folder=$1
    shift
    [[ -f $folder/build.ninja && $# == 0 ]] || need_writable "$folder"
    need_packages "${BUILD_PACKAGES[@]}"
    if [[ ! -f $folder/build.ninja ]]; then
        quietly meson setup "$@" "$folder" "$ROOT"
    elif (($# > 0)); then
        quietly meson setup --reconfigure "$@" "$folder" "$ROOT"
    fi
}

# As configure, with the tests.
configure_tests() {
    need_writable "$1"
    need_packages "${BUILD_PACKAGES[@]}" fsverity g++ libcmocka-dev
    configure "$@" -Dtests=enabled
}

# As configure_tests, with the Python package too. That is built for the Python that runs meson.
configure_suite() {
    local package=enabled
    need_writable "$1"
    need_packages "${BUILD_PACKAGES[@]}" python3-{dev,hypothesis,numpy,pytest}
    if ! meson runpython -c 'import hypothesis, numpy, pytest, sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Skipping the Python package: it needs Python 3.11, pytest, Hypothesis and NumPy." >&2
        package=disabled
    fi
    configure_tests "$@" -Dpython=$package
}

# python_with FOLDER PACKAGE...: makes a virtual environment there, with these packages from PyPI.
python_with() {
    need_packages "${BUILD_PACKAGES[@]}" python3-venv
    [[ -x $1/bin/pip ]] || meson runpython -c 'import sys, venv; venv.main(sys.argv[1:])' "$1"
    quietly "$1/bin/pip" install "${@:2}"
}

# compile FOLDER [TARGET...]
compile() {
    echo "Building in $1" >&2
    quietly ninja -C "$@"
}

# run_tests FOLDER [MESON TEST OPTION...]
run_tests() {
    compile "$1"
    meson test --no-rebuild --print-errorlogs -C "$@"
}

# fetch_server FOLDER PACKAGE: unpacks a Debian package there, once, and installs only its libraries.
# To install the package itself would start a service.
fetch_server() {
    local libraries
    [[ -f $1/complete ]] && return
    command -v apt-get >/dev/null || die "this needs Debian's package $2"
    echo "Fetching $2" >&2
    need_writable "$1"
    as_root apt-get -qq update >&2 || echo "Going on with the package lists at hand." >&2
    (cd "$1" && rm -f ./*.deb && quietly apt-get download "$2")
    mapfile -t libraries < <(dpkg-deb --field "$1"/*.deb Depends | grep -oP '(^|, )\Klib[^ ,]+')
    need_packages "${libraries[@]}"
    dpkg-deb --extract "$1"/*.deb "$1"
    touch "$1/complete"
}

# fetch_conda FOLDER PACKAGE...: installs conda-forge's packages there, once.
fetch_conda() {
    [[ -f $1/complete ]] && return
    command -v micromamba >/dev/null || die "this needs micromamba, which Debian does not package"
    echo "Fetching ${*:2}" >&2
    quietly micromamba create --yes --root-prefix "${1%/*}/cache" --prefix "$1" \
        --override-channels --channel conda-forge "${@:2}"
    touch "$1/complete"
}
