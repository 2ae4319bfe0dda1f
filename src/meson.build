core_includes = include_directories('.')

constants = custom_target(
  'constants.c',
  input: ['generate_constants.py', 'digests.def'],
  output: 'constants.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

subdir('backend')

core_library = static_library(
  'core',
  constants,
  'backend/list.c',
  'cipher/planes.c',
  'cipher/sbox.c',
  'cipher/sliced.c',
  'cpu.c',
  'digest.c',
  'engine.c',
  'hash.c',
  'mode/chain.c',
  'mode/tree.c',
  'saved_state.c',
  'self_check.c',
  include_directories: core_includes,
  gnu_symbol_visibility: 'hidden',
  link_whole: backend_libraries,
  pic: true,
)
core = declare_dependency(include_directories: core_includes, link_with: core_library)
