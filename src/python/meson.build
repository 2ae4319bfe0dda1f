# The Python package, for the interpreter that runs meson or that pip names.
if windows
  error('The Python package needs POSIX.')
endif
package_python = import('python').find_installation()
if package_python.language_version().version_compare('<3.11')
  error('The Python package needs Python 3.11 or later.')
endif

package_sources = files(
  'arguments.c',
  'chunk.c',
  'column.c',
  'column_type.c',
  'decimal.c',
  'digests.c',
  'files.c',
  'hash.c',
  'hasher.c',
  'many.c',
  'module.c',
  'output.c',
  'rows.c',
  'source.c',
  'threads.c',
  'work.c',
)

# With this folder on its path, Python imports the package from the build.
package_path = meson.current_build_dir()
subdir('aeshash')
