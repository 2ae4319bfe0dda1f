# shellcheck shell=bash
# Builds for systems other than Linux with glibc. Source it after common.sh.

# copy_openssl_headers FOLDER: this machine's, without glibc's beside them. They suit any 64-bit Unix.
copy_openssl_headers() {
    need_packages "${BUILD_PACKAGES[@]}"
    mkdir -p "$1/openssl"
    cp -pu /usr/include/{.,"$(gcc -print-multiarch)"}/openssl/*.h "$1/openssl"
}

# configure_port FOLDER SYSTEM CPU_FAMILY OPENSSL_PREFIX COMPILER ARCHIVER
# The last two are in meson's syntax.
configure_port() {
    local folder=$1 system=$2 family=$3 openssl=$4 compiler=$5 archiver=$6

    mkdir -p "$folder/pkgconfig"
    printf '%s\n' 'Name: libcrypto' 'Description:' 'Version: 3.0' 'Libs: -lcrypto' \
        >"$folder/pkgconfig/libcrypto.pc"
    [[ -f $folder/cross.ini ]] || cat >"$folder/cross.ini" <<END
[binaries]
c = $compiler
ar = $archiver
pkgconfig = 'pkg-config'
pkg-config = 'pkg-config'

[properties]
needs_exe_wrapper = true
pkg_config_libdir = ['$folder/pkgconfig']

[built-in options]
c_args = ['-isystem', '$openssl/include']
c_link_args = ['-L$openssl/lib']

[host_machine]
system = '$system'
cpu_family = '$family'
cpu = '$family'
endian = 'little'
END
    configure "$folder" --cross-file "$folder/cross.ini" -Dwerror=true
}

# expect_one_export EXPORTS
expect_one_export() {
    [[ $1 == OSSL_provider_init ]] || die "the module should export OSSL_provider_init alone, not: $1"
}

# write_vector_messages FOLDER: a file for each length in digests.txt, with that as its name.
write_vector_messages() {
    mkdir -p "$1"
    python3 - "$1" "$ROOT/test/vectors/digests.txt" <<'END'
import pathlib, sys
folder, vectors = map(pathlib.Path, sys.argv[1:])
for length in {line.split()[1] for line in vectors.read_text().splitlines() if line[0] != "#"}:
    (folder / length).write_bytes(bytes(i % 251 for i in range(int(length))))
END
}

# compare_vectors FOLDER FUNCTION: runs FUNCTION DIGEST FILE... in a folder that has those messages.
# It must print a line for each file that starts with the digest in hex.
compare_vectors() (
    local vectors=$ROOT/test/vectors/digests.txt name lengths
    cd "$1" || exit
    while read -r name; do
        mapfile -t lengths < <(awk -v name="$name" '$1 == name {print $2}' "$vectors")
        "$2" "$name" "${lengths[@]}" </dev/null | cut -d ' ' -f 1 |
            diff <(awk -v name="$name" '$1 == name {print $3}' "$vectors") - || die "$name is wrong"
    done < <(awk '!/^#/ && !seen[$1]++ {print $1}' "$vectors")
    echo "$(grep -vc '^#' "$vectors") digests agree through $2${AESHASH_CPU_DISABLE:+, with $AESHASH_CPU_DISABLE disabled}"
)
