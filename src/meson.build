core_includes = include_directories('.')

constants = custom_target(
  'constants.c',
  input: 'kernel/generate_constants.py',
  output: 'constants.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

subdir('kernel')

internal = {
  'include_directories': core_includes,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
  'override_options': no_unity,
}

modes_library = static_library(
  'modes',
  constants,
  'kernel/cipher/planes.c',
  'kernel/cipher/sbox.c',
  'kernel/cipher/sliced.c',
  'kernel/list.c',
  'kernel/primitive.c',
  'mode/batch.c',
  'mode/chain.c',
  'mode/endings.c',
  'mode/fsverity.c',
  'mode/lanes.c',
  'mode/many.c',
  'mode/merkle.c',
  'mode/messages.c',
  'mode/parts.c',
  'mode/scheduler.c',
  'mode/stripes.c',
  'select/cpu.c',
  'select/policy.c',
  'select/selection.c',
  link_whole: backend_libraries,
  kwargs: internal,
)

core_sources = files(
  'core/batch_calls.c',
  'core/context.c',
  'core/embed.c',
  'core/features.c',
  'core/fsverity_calls.c',
  'core/hkdf.c',
  'core/hmac.c',
  'core/library.c',
  'core/parts_calls.c',
  'core/pbkdf2.c',
  'core/piece_calls.c',
  'core/plan.c',
  'core/registry.c',
  'core/saved_state.c',
  'core/self_check.c',
  'core/set.c',
  'core/stack.c',
)
core_flags = ['-D_GNU_SOURCE']

# The project's own programs link this one, which exports nothing from them.
core_library = static_library(
  'core',
  core_sources,
  c_args: core_flags,
  link_whole: modes_library,
  kwargs: internal,
)
core = declare_dependency(include_directories: core_includes, link_with: core_library)
