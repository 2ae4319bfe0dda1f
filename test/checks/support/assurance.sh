# shellcheck shell=bash
# What the checks of docs/security.md share. Source it in place of common.sh.

# shellcheck source=scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../../scripts/common.sh"

# For the test programs that a check runs itself: the same isolation as under meson test.
export OPENSSL_CONF=$ROOT/test/support/empty.cnf
export AESHASH_TEST_VECTORS=$ROOT/test/vectors
export AESHASH_CPU_DISABLE=''
export UBSAN_OPTIONS=print_stacktrace=1

CLANG_PACKAGES=(clang libclang-rt-dev llvm)

# read_form [quick]: sets FORM to quick or long, and tells the test programs.
read_form() {
    case "$#:${1-}" in
    0:) FORM=long ;;
    1:quick) FORM=quick ;;
    1:-h | 1:--help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
    export AESHASH_TEST_FORM=$FORM
}

# Sets up build-asan-COMPILER. clang's also has the fuzzers, which saves a build.
configure_asan() {
    local compiler=$1 flags=-fno-sanitize-recover=all
    if [[ $compiler == clang ]]; then
        need_packages "${CLANG_PACKAGES[@]}"
        # Tracing comparisons would mostly trace the kernels' loop counters.
        flags+=' -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth'
    fi
    CC=$compiler configure_tests "$ROOT/build-asan-$compiler" -Db_sanitize=address,undefined \
        -Db_lundef=false -Doptimization=1 -Ddebug=true -Dc_args="$flags"
}

# report_backends FOLDER [WRAPPER...]: says which back ends a check runs, and which it skips.
report_backends() {
    quietly ninja -C "$1" test/assurance/runnable
    "${@:2}" "$1/test/assurance/runnable"
}

is_x86() {
    [[ $(uname -m) == x86_64 ]]
}

skip_unless_x86() {
    is_x86 || { echo "Skipped: this check needs an x86-64 machine" && exit; }
}

# run_quietly FOLDER [MESON TEST OPTION...]: runs tests that are built, and prints only the totals.
run_quietly() {
    local output
    output=$(meson test --no-rebuild --print-errorlogs -C "$@" 2>&1) || die "$output"
    grep -E '^(Ok|Fail|Skipped):' <<<"$output" | xargs
}

# run_checks FORM CHECK...: goes on after a failure, so that one run shows them all.
run_checks() {
    local check start arguments=() failed=()
    [[ $1 == long ]] || arguments=(quick)
    for check in "${@:2}"; do
        echo "==== $check"
        start=$SECONDS
        "$ROOT/test/checks/$check" "${arguments[@]}" || failed+=("$check")
        echo "==== $check took $((SECONDS - start)) s"
    done
    ((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
}
