# scripts/bench builds these on demand. They need no cmocka.
on_demand = {
  'build_by_default': false,
  'dependencies': core,
  'include_directories': [include_directories('..'), core_includes],
  'override_options': no_unity,
}
bench_flags = ['-D_GNU_SOURCE', '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root())]
configure_file(
  input: 'bench.cnf.in',
  output: '@BASENAME@',
  configuration: {'BUILD': meson.project_build_root()},
)

build_rows = []
foreach build : backend_builds
  vector_bytes = '0'
  foreach flag : build[2]
    vector_bytes = flag.startswith('-DVECTOR_BYTES=') ? flag.split('=')[1] : vector_bytes
  endforeach
  build_rows += '{"@0@", @1@},'.format(parts[build[0]][0], vector_bytes)
endforeach
configure_file(
  input: 'builds.def.in',
  output: '@BASENAME@',
  configuration: {'rows': ' '.join(build_rows)},
)

# The baseline of simultaneous scheduling is its own source without vectors.
on_x86 = host_machine.cpu_family() == 'x86_64'
one_schedule = []
foreach bits : ['256', '512']
  one_schedule += static_library(
    f'one_schedule_sha@bits@',
    '../../src/kernel/sha2_sms.c',
    c_args: baseline + (on_x86 ? ['-mbmi', '-mbmi2'] : []) + kernel_flags + [
      f'-DSHA2_BITS=@bits@',
      f'-DBACKEND_SYMBOL=one_schedule_sha@bits@',
      '-DBACKEND_NAME="@0@"'.format(on_x86 ? 'serial-bmi2' : 'serial'),
    ],
    include_directories: core_includes,
    build_by_default: false,
  )
endforeach

harness = static_library(
  'harness',
  ['baselines.c', 'catalogue.c', 'race.c'],
  c_args: bench_flags,
  link_with: one_schedule,
  kwargs: on_demand,
)
on_demand += {'link_with': harness}

with_openssl = on_demand + {
  'c_args': bench_flags,
  'dependencies': [
    core,
    libcrypto,
    dependency('libssl', required: false),
    cc.find_library('dl', required: false),
  ],
}
bench_digests = executable(
  'bench_digests',
  ['batches.c', 'digests.c', 'handshakes.c', 'keyed.c', 'openssl.c', 'subjects.c'],
  kwargs: with_openssl,
)
executable('bench_first_use', ['first_use.c', 'openssl.c'], kwargs: with_openssl)

foreach build : backend_builds
  if build[0] == 'aes_chains' and build[1] != 'portable'
    ciphers = {'c_args': build[2] + (on_x86 ? ['-mpclmul'] : [])} + on_demand
    executable('bench_ciphers_' + build[1], 'ciphers.c', kwargs: ciphers)
    executable('bench_pipelines_' + build[1], 'pipelines.c', kwargs: ciphers)
  endif
endforeach

if host_machine.system() == 'linux'
  executable('bench_steps', 'steps.c', c_args: bench_flags, kwargs: on_demand)
endif

# Static, so that the addresses in a trace are those of its disassembly.
executable('bench_one_call', 'one_call.c', link_args: '-static', kwargs: on_demand)

bench_diffusion = executable(
  'bench_diffusion',
  'diffusion.c',
  dependencies: reference,
  build_by_default: false,
)
