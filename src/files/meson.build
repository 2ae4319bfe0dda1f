files_library = static_library(
  'files',
  'crew.c',
  'disk.c',
  'engine.c',
  'hash.c',
  'input.c',
  'path.c',
  'schedule.c',
  'spread.c',
  'stint.c',
  'system.c',
  'walk.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: dependency('threads'),
  kwargs: internal,
)
files_engine = declare_dependency(
  link_with: files_library,
  dependencies: [core, dependency('threads')],
)
