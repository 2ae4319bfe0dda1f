core_includes = include_directories('.')

constants = custom_target(
  'constants.c',
  input: ['kernel/generate_constants.py', 'core/digests.def'],
  output: 'constants.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

subdir('kernel')

core_library = static_library(
  'core',
  constants,
  'kernel/list.c',
  'kernel/cipher/planes.c',
  'kernel/cipher/sbox.c',
  'kernel/cipher/sliced.c',
  'select/cpu.c',
  'core/digest.c',
  'select/engine.c',
  'core/hash.c',
  'mode/chain.c',
  'mode/lanes.c',
  'core/saved_state.c',
  'core/self_check.c',
  'core/settings.c',
  include_directories: core_includes,
  gnu_symbol_visibility: 'hidden',
  link_whole: backend_libraries,
  pic: true,
)
core = declare_dependency(include_directories: core_includes, link_with: core_library)
