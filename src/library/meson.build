# libaeshash, which is the core with its public calls exported. It needs only the C library.
exported_core = static_library(
  'exported_core',
  core_sources,
  c_args: core_flags + ['-DAESHASH_BUILDING_LIBRARY'],
  link_whole: modes_library,
  kwargs: internal,
)
library_exports = meson.current_source_dir() / 'exports.map'
library_link_args = []
if host_machine.system() != 'darwin'
  # Algorithms last as long as the process, so dlclose() must not unload the library.
  library_link_args = ['-Wl,--version-script=' + library_exports, '-Wl,-z,nodelete']
endif
shared_aeshash = shared_library(
  'aeshash',
  link_whole: exported_core,
  link_args: library_link_args,
  link_depends: library_exports,
  version: '1.0.0',
  install: true,
)

# The static library is one object, in which the core's own names cannot clash with a program's.
whole_core = custom_target(
  'aeshash.o',
  input: exported_core,
  output: 'aeshash.o',
  command: [files('localize.sh'), host_machine.system(), '@INPUT@', '@OUTPUT@', cc.cmd_array()],
)
static_aeshash = static_library('aeshash', whole_core, install: true)

install_headers('../aeshash.h')
install_man('../../docs/aeshash.3')
import('pkgconfig').generate(
  name: 'aeshash',
  description: 'Standard SHA-2 of many messages at once, and other fast hashes',
  libraries: ['-L${libdir}', '-laeshash'],
)
