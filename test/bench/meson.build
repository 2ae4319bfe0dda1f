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

bench_digests = executable(
  'bench_digests',
  'batches.c',
  'catalogue.c',
  'digests.c',
  'subjects.c',
  c_args: ['-D_GNU_SOURCE', '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root())],
  dependencies: [core, libcrypto, cc.find_library('dl', required: false)],
  include_directories: bench_includes,
  link_with: race,
  build_by_default: false,
)

foreach build : backend_builds
  if build[0] == 'aes_chains' and build[1] != 'portable'
    executable(
      'bench_ciphers_' + build[1],
      'ciphers.c',
      'instructions.c',
      c_args: build[2] + (host_machine.cpu_family() == 'x86_64' ? ['-mpclmul'] : []),
      dependencies: core,
      include_directories: bench_includes,
      link_with: race,
      build_by_default: false,
    )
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
