# scripts/bench builds these on demand. They need no cmocka.
bench_includes = [include_directories('..'), core_includes]
configure_file(
  input: 'bench.cnf.in',
  output: '@BASENAME@',
  configuration: {'BUILD': meson.project_build_root()},
)

race = static_library(
  'race',
  'race.c',
  c_args: '-D_GNU_SOURCE',
  include_directories: bench_includes,
  build_by_default: false,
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

plans = static_library(
  'plans',
  'baselines.c',
  'catalogue.c',
  dependencies: core,
  include_directories: bench_includes,
  link_with: [one_schedule, race],
  build_by_default: false,
  override_options: no_unity,
)

if host_machine.system() == 'linux'
  executable(
    'bench_steps',
    'steps.c',
    c_args: '-D_GNU_SOURCE',
    dependencies: core,
    include_directories: bench_includes,
    link_with: plans,
    build_by_default: false,
  )
endif

bench_digests = executable(
  'bench_digests',
  'batches.c',
  'digests.c',
  'subjects.c',
  c_args: ['-D_GNU_SOURCE', '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root())],
  dependencies: [core, libcrypto, cc.find_library('dl', required: false)],
  include_directories: bench_includes,
  link_with: plans,
  build_by_default: false,
  override_options: no_unity,
)

foreach build : backend_builds
  if build[0] == 'aes_chains' and build[1] != 'portable'
    foreach name, sources : {'ciphers': ['ciphers.c', 'instructions.c'], 'pipelines': ['pipelines.c']}
      executable(
        f'bench_@name@_' + build[1],
        sources,
        c_args: build[2] + (host_machine.cpu_family() == 'x86_64' ? ['-mpclmul'] : []),
        dependencies: core,
        include_directories: bench_includes,
        link_with: race,
        build_by_default: false,
        override_options: no_unity,
      )
    endforeach
  endif
endforeach

# Static, so that the addresses in a trace are those of its disassembly.
executable(
  'bench_one_call',
  'one_call.c',
  dependencies: core,
  include_directories: bench_includes,
  link_args: '-static',
  build_by_default: false,
)

bench_diffusion = executable(
  'bench_diffusion',
  'diffusion.c',
  dependencies: reference,
  build_by_default: false,
)
