reference_library = static_library(
  'reference',
  'avon.c',
  'bytes.c',
  'constructions.c',
  'derived.c',
  'digest.c',
  'fsverity.c',
  'hmac.c',
  'keccak.c',
  'rijndael.c',
  'roots.c',
  'sha2.c',
  'value.c',
  build_by_default: false,
  override_options: no_unity,
)

reference = declare_dependency(
  compile_args: '-D_GNU_SOURCE',
  include_directories: '..',
  link_with: reference_library,
)

compress = executable('compress', 'compress.c', dependencies: reference, build_by_default: false)
