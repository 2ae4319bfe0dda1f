# shellcheck shell=bash
# Cross-compiles and links everything with zig, and runs none of it. Source it after ports.sh.

# The build leaves out, in silence, the kernels whose flags a compiler refuses, so look for them.
declare -A KERNEL_INSTRUCTIONS=(
    [aarch64]='aese pmull sha256h sha512h'
    [x86_64]='aesenc pclmul sha256rnds2 vpternlog'
)

# Debian's meson does not know zig's linker.
install_zig() {
    local tools=$ROOT/build-zig/tools

    need_packages llvm python3-venv
    if [[ ! -x $tools/bin/meson ]]; then
        python3 -m venv "$tools"
        quietly "$tools/bin/pip" install ziglang==0.17.0 meson==1.13.1
    fi
    PATH=$tools/bin:$PATH
    ZIG=$(python3 -c 'import ziglang; print(ziglang.__path__[0])')/zig
    export ZIG_GLOBAL_CACHE_DIR=$ROOT/build-zig/cache ZIG_LOCAL_CACHE_DIR=$ROOT/build-zig/cache
    # While meson probes it, zig leaves an empty a.o in the current folder.
    cd "$ROOT/build-zig" || exit
}

# stand_in_for_libcrypto TARGET FILE: aeshash-config links to empty functions with the real names.
stand_in_for_libcrypto() {
    mkdir -p "$(dirname -- "$2")"
    [[ -f $2 ]] || nm --dynamic --defined-only "$(gcc -print-file-name=libcrypto.so)" |
        sed -nE 's/.* T (\w+).*/void \1(void) {}/p' >"$2.c"
    [[ -f $2 ]] || quietly "$ZIG" cc -target "$1" -shared -o "$2" "$2.c"
}

# build_with_zig ZIG_SYSTEM MESON_SYSTEM LIBRARY_SUFFIX CPU_FAMILY
build_with_zig() {
    local target=$4-$1 instruction
    local build=$ROOT/build-$target
    local module=$build/aeshash.$3

    copy_openssl_headers "$build/openssl/include"
    stand_in_for_libcrypto "$target" "$build/openssl/lib/libcrypto.$3"
    configure_port "$build" "$2" "$4" "$build/openssl" \
        "['$ROOT/test/checks/support/zig-cc', '$ZIG', '$target']" "['$ZIG', 'ar']"
    compile "$build"

    grep -qxF "module = $module" "$build/aeshash.cnf" || die "the snippet names another module"
    expect_one_export "$(llvm-nm --extern-only --defined-only "$module" | sed -nE 's/.* T _?//p')"
    # Unlike ELF's linker, that of macOS lets a module leave symbols for its host to bring.
    if llvm-nm --format=darwin "$module" | grep 'dynamically looked up'; then
        die "the module needs these from its host"
    fi
    llvm-objdump --disassemble --mattr=+aes,+sha2,+sha3 "$module" >"$build/listing" 2>/dev/null
    for instruction in ${KERNEL_INSTRUCTIONS[$4]}; do
        grep -q "$instruction" "$build/listing" || die "$module has no $instruction"
    done
    echo "Built and not run: the module and the commands for $target"
}

# build_each_with_zig ZIG_SYSTEM MESON_SYSTEM LIBRARY_SUFFIX [CPU_FAMILY]
build_each_with_zig() {
    local family
    if (($# > 3)) && [[ $# -gt 4 || ! -v KERNEL_INSTRUCTIONS[$4] ]]; then
        usage >&2
        exit 1
    fi
    install_zig
    for family in ${4-aarch64 x86_64}; do
        build_with_zig "$1" "$2" "$3" "$family"
    done
}
