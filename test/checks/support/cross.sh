# shellcheck shell=bash
# Builds and runs the suite for another architecture, under qemu-user. Source it after common.sh.

# fetch_sysroot FOLDER DEBIAN_ARCHITECTURE: unpacks libssl, cmocka and what they depend on. apt
# gets package lists of its own, so the machine's dpkg architectures stay as they are.
fetch_sysroot() {
    local sysroot=$1 architecture=$2 work package
    [[ ! -d $sysroot ]] || return 0
    work=$(mktemp -d)
    mkdir -p "$work"/{lists,archives}/partial "$work/root/usr/lib"
    ln -s usr/lib "$work/root/lib"
    touch "$work/status"
    local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)

    echo "Fetching libssl and cmocka for $architecture" >&2
    # Some of the machine's sources may lack this architecture.
    "${apt[@]}" update >/dev/null 2>&1 || true
    quietly "${apt[@]}" install --download-only --no-install-recommends libssl-dev libcmocka-dev ||
        die "this machine's apt sources have no packages for $architecture"
    for package in "$work"/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$work/root"
    done
    mkdir -p "$(dirname -- "$sysroot")"
    mv "$work/root" "$sysroot"
    rm -rf "$work"
}

# configure_cross NAME DEBIAN_ARCHITECTURE MESON_CPU_FAMILY ENDIANNESS QEMU
# Sets build-NAME up for the compiler NAME-linux-gnu-gcc, with a sysroot inside it.
configure_cross() {
    local name=$1 architecture=$2 family=$3 endian=$4 qemu=$5
    local folder=$ROOT/build-$name triplet=$name-linux-gnu
    local sysroot=$folder/sysroot multiarch libraries library

    need_packages "gcc-$triplet" "libc6-dev-$architecture-cross" qemu-user
    fetch_sysroot "$sysroot" "$architecture"
    multiarch=$("$triplet-gcc" -print-multiarch)
    libraries=$sysroot/usr/lib/$multiarch

    # pkg-config garbles a sysroot with a space in its path, so it gives no paths here.
    mkdir -p "$folder/pkgconfig"
    for library in libcrypto libssl cmocka; do
        {
            grep -E '^(Name|Description|Version):' "$libraries/pkgconfig/$library.pc"
            echo "Libs: -l${library#lib}"
        } >"$folder/pkgconfig/$library.pc"
    done
    [[ -f $folder/cross.ini ]] || cat >"$folder/cross.ini" <<END
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['$qemu', '-L', '$sysroot', '-E', 'LD_LIBRARY_PATH=$libraries']

[properties]
needs_exe_wrapper = true
pkg_config_libdir = ['$folder/pkgconfig']

[built-in options]
c_args = ['-isystem', '$sysroot/usr/include', '-isystem', '$sysroot/usr/include/$multiarch']
c_link_args = ['-L$libraries']

[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$name'
endian = '$endian'
END
    configure_tests "$folder" --cross-file "$folder/cross.ini" -Dwerror=true
}

configure_aarch64() {
    configure_cross aarch64 arm64 aarch64 little qemu-aarch64
}

# run_emulated NAME [MESON TEST OPTION...]
run_emulated() {
    run_tests "$ROOT/build-$1" --timeout-multiplier 3 "${@:2}"
}
