files_library = static_library(
  'files',
  'access.c',
  'descriptors.c',
  'disk.c',
  'dispatcher.c',
  'engine.c',
  'hash.c',
  'input.c',
  'path.c',
  'pool.c',
  'split.c',
  'system.c',
  'task.c',
  'thread.c',
  'walk.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: dependency('threads'),
  kwargs: internal,
)
files_engine = declare_dependency(
  link_with: files_library,
  dependencies: [core, dependency('threads')],
)
