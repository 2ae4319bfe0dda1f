sum_library = static_library(
  'sum',
  'audit.c', 'check.c', 'options.c', 'name_table.c', 'update.c', 'write.c',
  'base/characters.c', 'base/console.c', 'base/inherited.c', 'base/names.c', 'base/records.c',
  'compare/comparison.c', 'compare/edits.c', 'compare/moves.c', 'compare/origins.c',
  'compare/output.c', 'compare/placement.c',
  'format/algorithm.c', 'format/causes.c', 'format/checksum.c', 'format/line.c', 'format/list.c',
  'format/parts.c', 'format/print.c',
  'run/progress.c', 'run/report.c', 'run/run.c', 'run/sources.c', 'run/verify.c',
  'store/rename.c', 'store/target.c',
  'tree/exclude.c', 'tree/finder.c', 'tree/scope.c',
  c_args: ['-D_GNU_SOURCE', '-DAESHASH_VERSION="@0@"'.format(meson.project_version())],
  dependencies: [core, files_engine],
  override_options: no_unity,
)
sum_command = declare_dependency(
  sources: files('main.c'),
  link_with: sum_library,
  dependencies: [core, files_engine],
)
