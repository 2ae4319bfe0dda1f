# The back ends: each builds some of this folder's sources with one set of flags. Its name says what
# it needs. select/policy.c says where each is used.

# Kernels are vectorised already; the compilers' attempts only move words between register files.
kernel_flags = cc.get_supported_arguments('-fno-tree-vectorize', '-fno-tree-slp-vectorize')

# On x86, gcc gains up to 20% on AES and SHA-NI by ordering instructions before it allocates
# registers, but loses 5% where it reorders the fed rounds. On Arm, that only adds spills.
best_order = []
keep_order = []
if cc.get_id() == 'gcc'
  on_x86 = host_machine.cpu_family() == 'x86_64'
  best_order = on_x86 ? ['-fschedule-insns', '-fsched-pressure'] : ['-fno-schedule-insns']
  keep_order = ['-fno-schedule-insns2']
endif

# clang's own order runs independent AES calls one after another, up to 25% behind gcc's.
top_down = []
if cc.get_id() == 'clang'
  in_llvm_20 = ['-mllvm', '-misched-prera-direction=topdown']
  top_down = cc.has_multi_arguments(in_llvm_20) ? in_llvm_20 : ['-mllvm', '-misched-topdown']
endif

# Global flags such as -march=native must not reach a back end: its gate would ask for too much,
# and it would then run on fewer CPUs. The last -march wins, but a flag like -mavx2 needs its own undoing.
baseline = []
if host_machine.cpu_family() == 'x86_64'
  baseline = ['-march=x86-64', '-mtune=generic', '-mno-sse3']
  foreach feature : ['aes', 'bmi', 'bmi2', 'gfni', 'lzcnt', 'movbe', 'pclmul', 'popcnt', 'sha', 'vaes']
    baseline += cc.get_supported_arguments('-mno-' + feature)
  endforeach
elif host_machine.cpu_family() == 'aarch64'
  baseline = ['-march=armv8-a']
endif

parts = {
  'aes_chains': ['aes_chains.c', best_order],
  'aes_packed_chains': ['aes_chains.c', ['-DPACKED_KEYS'] + best_order],
  'aes_clmul': ['aes_clmul.c', best_order],
  'aes_trees': ['aes_trees.c', ['-DSTREAMS=4'] + best_order],
  'sha256_four_streams': ['sha2_streams.c', ['-DSHA2_BITS=256', '-DSPARE_REGISTERS']],
  'sha256_fed': ['sha256_fed.c', ['-DSHA2_BITS=256'] + keep_order],
}
foreach bits : ['256', '512']
  foreach kind, order : {
    'lanes': [],
    'many': [],
    'many_streams': best_order,
    'pbkdf2_lanes': [],
    'pbkdf2_single': [],
    'pbkdf2_streams': best_order,
    'single': [],
    'sms': [],
    'streams': best_order,
  }
    parts += {f'sha@bits@_@kind@': [f'sha2_@kind@.c', [f'-DSHA2_BITS=@bits@'] + order]}
  endforeach
endforeach

lanes = ['sha256_lanes', 'sha512_lanes']
many = ['sha256_many', 'sha512_many']
pbkdf2_lanes = ['sha256_pbkdf2_lanes', 'sha512_pbkdf2_lanes']
single_512 = ['sha512_single', 'sha512_pbkdf2_single']
single = ['sha256_single', 'sha256_pbkdf2_single'] + single_512
instructions_256 = ['sha256_streams', 'sha256_many_streams', 'sha256_pbkdf2_streams']
instructions_512 = ['sha512_streams', 'sha512_many_streams', 'sha512_pbkdf2_streams']
sms = ['sha256_sms', 'sha512_sms']
w128 = ['-DVECTOR_BYTES=16']
w256 = ['-DVECTOR_BYTES=32']
w512 = ['-DVECTOR_BYTES=64']
paired = ['-DPAIRED_ROUNDS'] + keep_order
short_chain = ['-DSHORT_CHAIN']

rows = []
if host_machine.cpu_family() == 'x86_64'
  avx512 = ['-mavx512f', '-mavx512vl', '-mavx512bw']
  vaes = ['-maes', '-mvaes']
  vbmi = ['-mavx512vbmi']
  clmul = ['-maes', '-mpclmul']
  sha = ['-msha']
  bmi2 = ['-mbmi', '-mbmi2']
  rows += [
    ['vaes-avx512-packed', ['aes_packed_chains'], vaes + avx512 + w512 + ['-DSLOW_LOGIC'] + top_down],
    ['vaes-vbmi', ['aes_chains'], vaes + avx512 + vbmi + top_down],
    ['vaes-avx512', ['aes_chains'], vaes + avx512 + top_down],
    ['aesni-avx512', ['aes_chains'], ['-maes'] + avx512 + top_down],
    ['aesni-avx', ['aes_chains'], ['-maes', '-mavx'] + top_down],
    ['aesni', ['aes_chains'], ['-maes', '-msse4.1'] + top_down],
    ['aesni-avx512', ['aes_clmul'], clmul + avx512],
    ['aesni-avx', ['aes_clmul'], clmul + ['-mavx']],
    ['aesni', ['aes_clmul'], clmul + ['-msse4.1']],

    ['vaes-vbmi', ['aes_trees'], vaes + avx512 + vbmi + w512],
    ['vaes-avx512', ['aes_trees'], vaes + avx512 + w512],
    ['vaes-avx2', ['aes_trees'], vaes + ['-mavx2'] + w256],
    ['aesni-avx512', ['aes_trees'], ['-maes'] + avx512 + top_down],
    ['aesni-avx', ['aes_trees'], ['-maes', '-mavx'] + top_down],
    ['aesni', ['aes_trees'], ['-maes', '-msse4.1']],

    ['shani-avx512-256', ['sha256_fed'], sha + avx512 + w256],
    ['shani-avx512-128', ['sha256_fed'], sha + avx512 + w128],
    ['shani-avx2', ['sha256_fed'], sha + ['-mavx2', '-DCLEAN_UPPER_HALVES'] + w256],
    ['shani-avx512', ['sha256_four_streams'], sha + avx512],
    ['shani', instructions_256, sha + ['-mssse3']],
    ['shani-2', ['sha256_pbkdf2_streams'], sha + ['-mssse3', '-DCHAINS=2']],
    ['shani-3', ['sha256_many_streams'], sha + ['-mssse3', '-DSTREAMS=3']],
    ['shani-4', ['sha256_many_streams'], sha + ['-mssse3', '-DSTREAMS=4']],

    ['avx512', lanes + many, avx512 + w512],
    ['avx512-short-chain', lanes + many, avx512 + w512 + short_chain],
    ['avx512-32', ['sha256_many'], avx512 + w512 + ['-DGROUPS=2']],
    ['avx512-256', lanes + many + pbkdf2_lanes, avx512 + w256],
    ['avx512-256-short-chain', lanes, avx512 + w256 + short_chain],
    ['avx512-128', ['sha256_lanes'], avx512 + w128 + short_chain],
    ['avx2', lanes + many + pbkdf2_lanes, ['-mavx2'] + w256],
    ['avx', lanes, ['-mavx'] + w128],
    ['ssse3', lanes + ['sha256_many'], ['-mssse3'] + w128],

    ['paired-avx512', single, avx512 + w128 + paired],
    ['single-avx512', single_512, avx512 + bmi2 + w128 + short_chain + ['-DJUMPS_IN_ROUNDS']],
    ['single-avx-bmi2', single, ['-mavx'] + bmi2 + w128],
    ['single-ssse3', single, ['-mssse3'] + w128],

    ['sms-paired-avx512', sms, avx512 + w256 + paired],
    ['sms-avx512', sms, avx512 + bmi2 + w256],
    ['sms-avx512-short-chain', sms, avx512 + bmi2 + w256 + short_chain],
    ['sms-avx2', sms, ['-mavx2'] + bmi2 + w256],
    ['sms-avx-bmi2', ['sha256_sms'], ['-mavx'] + bmi2 + w128],
    ['sms-avx', sms, ['-mavx'] + w128],
    ['sms-ssse3', ['sha256_sms'], ['-mssse3'] + w128],
  ]
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  crypto = ['-march=armv8-a+crypto']
  sha3 = ['-march=armv8.2-a+sha3']
  rows += [
    ['arm-aes', ['aes_chains', 'aes_trees'], crypto + ['-DBACKEND_USES=CPU_AES']],
    ['arm-aes', ['aes_clmul'], crypto + ['-DBACKEND_USES=CPU_AES|CPU_CLMUL']],
    ['arm-sha2', instructions_256, crypto + ['-DBACKEND_USES=CPU_SHA256']],
    ['arm-sha2-2', ['sha256_pbkdf2_streams'], crypto + ['-DBACKEND_USES=CPU_SHA256', '-DCHAINS=2']],
    ['arm-sha512', instructions_512, sha3 + ['-DBACKEND_USES=CPU_SHA512']],
    ['arm-sha512-2', ['sha512_pbkdf2_streams'], sha3 + ['-DBACKEND_USES=CPU_SHA512', '-DCHAINS=2']],
    ['neon', ['sha256_lanes', 'sha256_many'], w128],
    ['sms-neon', sms, w128],
  ]
endif
aes = ['aes_chains', 'aes_clmul', 'aes_trees']
rows += [['portable', aes + lanes + many + pbkdf2_lanes + sms, ['-DPORTABLE']]]

backend_libraries = []
backend_rows = []
backend_builds = [] # for the tests: part, name and flags
foreach row : rows
  machine_flags = []
  foreach flag : row[2]
    machine_flags += flag.startswith('-m') ? [flag] : []
  endforeach
  if machine_flags.length() > 0 and not cc.has_multi_arguments(machine_flags)
    continue
  endif
  foreach part : row[1]
    symbol = f'backend_@part@_' + row[0].underscorify()
    backend_rows += f'BACKEND_ROW(@symbol@)'
    flags = baseline + row[2] + parts[part][1] + kernel_flags + [
      f'-DBACKEND_SYMBOL=@symbol@',
      '-DBACKEND_NAME="@0@"'.format(row[0]),
    ]
    backend_builds += [[part, row[0], flags]]
    backend_libraries += static_library(
      symbol,
      parts[part][0],
      c_args: flags,
      include_directories: core_includes,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
  endforeach
endforeach

configure_file(
  input: 'backends.def.in',
  output: 'backends.def',
  configuration: {'rows': ' '.join(backend_rows)},
)
