core_includes = include_directories('.')

constants = custom_target(
  'constants.c',
  input: 'kernel/generate_constants.py',
  output: 'constants.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

subdir('kernel')

core_library = static_library(
  'core',
  constants,
  'core/hash.c',
  'core/plan.c',
  'core/registry.c',
  'core/saved_state.c',
  'core/self_check.c',
  'core/settings.c',
  'kernel/cipher/planes.c',
  'kernel/cipher/sbox.c',
  'kernel/cipher/sliced.c',
  'kernel/list.c',
  'kernel/primitive.c',
  'mode/chain.c',
  'mode/fsverity.c',
  'mode/lanes.c',
  'mode/many.c',
  'mode/merkle.c',
  'mode/queue.c',
  'mode/stripes.c',
  'select/cpu.c',
  'select/policy.c',
  'select/selection.c',
  include_directories: core_includes,
  gnu_symbol_visibility: 'hidden',
  link_whole: backend_libraries,
  pic: true,
  override_options: no_unity,
)
core = declare_dependency(include_directories: core_includes, link_with: core_library)
