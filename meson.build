project(
  'aeshash',
  'c',
  version: '1.3.0',
  license: 'Apache-2.0',
  meson_version: '>=0.61',
  default_options: ['buildtype=release', 'c_std=c11', 'warning_level=3'],
)

cc = meson.get_compiler('c')
python = find_program('python3')

add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

# A frame that is larger than a page could otherwise skip the guard page of a host's small stack.
# On Windows, every compiler probes such frames already.
if host_machine.system() != 'windows'
  add_project_arguments(cc.get_supported_arguments('-fstack-clash-protection'), language: 'c')
endif

# Without these, a 32-bit program cannot examine a file that is dated after 2038.
add_project_arguments('-D_FILE_OFFSET_BITS=64', '-D_TIME_BITS=64', language: 'c')

# On Windows, gcc spills AVX registers with aligned moves to a stack that it has not aligned.
windows = host_machine.system() == 'windows'
if windows and host_machine.cpu_family() == 'x86_64' and cc.get_id() == 'gcc'
  add_project_arguments(
    cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move', checked: 'require'),
    language: 'c',
  )
endif

# Without SSE, gcc warns of the ABI of a function that takes a vector, even if it is always inlined.
if host_machine.cpu_family() == 'x86'
  add_project_arguments(cc.get_supported_arguments('-Wno-psabi'), language: 'c')
endif

# See src/compiler.h.
instrumented = get_option('b_sanitize') != 'none' or get_option('b_coverage')
if instrumented
  add_project_arguments('-DAESHASH_COMPACT', language: 'c')
endif

# For every target with several sources: each file's static names are its own, and some tests
# replace a single object of the core.
no_unity = ['unity=off']

subdir('src')

# The file engine needs POSIX.
if not windows
  subdir('src/files')
endif
if get_option('python') != 'disabled'
  subdir('src/python')
endif
if get_option('python') == 'only'
  subdir_done()
endif

libcrypto = dependency('libcrypto', version: '>=3.0')
subdir('provider')

# OpenSSL's own folder lies outside most prefixes, so only a system-wide install uses it.
prefix = get_option('prefix')
modulesdir = get_option('modulesdir')
if modulesdir == ''
  host_modulesdir = libcrypto.get_variable(pkgconfig: 'modulesdir', default_value: '')
  system_wide = prefix in ['/usr', '/usr/local'] or host_modulesdir.startswith(prefix + '/')
  if system_wide and host_modulesdir != ''
    modulesdir = host_modulesdir
  else
    modulesdir = get_option('libdir') / 'ossl-modules'
  endif
endif
modulesdir = prefix / modulesdir

# Elsewhere than in ELF, the compiler's visibility is enough to leave one export.
module_link_args = []
if host_machine.system() not in ['darwin', 'windows']
  module_link_args += '-Wl,--version-script=' + exports
  # A sanitizer's runtime may be left for the host to bring.
  module_link_args += instrumented ? [] : ['-Wl,-z,defs']
endif

module = shared_module(
  'aeshash',
  name_prefix: '',
  link_whole: provider_library,
  link_with: core_library,
  link_args: module_link_args,
  link_depends: exports,
  install: true,
  install_dir: modulesdir,
)
installed_module = modulesdir / import('fs').name(module.full_path())

# OpenSSL is silent about a module that it cannot find, so each copy of a snippet says where it is.
with_module = [python, files('provider/with_module.py'), '@INPUT@']
foreach snippet : ['aeshash.cnf', 'aeshash-accelerate.cnf', 'aeshash-sha2.cnf']
  configure_file(
    input: 'conf' / snippet,
    output: snippet,
    command: with_module + [module.full_path(), '@OUTPUT@'],
  )
  install_data(
    configure_file(
      input: 'conf' / snippet,
      output: snippet + '.installed',
      command: with_module + [installed_module, '@OUTPUT@'],
    ),
    rename: snippet,
    install_dir: get_option('datadir') / 'aeshash',
  )
endforeach

# The commands and the tests need POSIX.
if windows
  subdir_done()
endif

subdir('src/library')
subdir('src/sum')
aeshashsum = executable('aeshashsum', dependencies: sum_command, install: true)
executable(
  'aeshashsum-static',
  dependencies: sum_command,
  link_args: '-static',
  build_by_default: false,
)
install_man('docs/aeshashsum.1')

subdir('provider/config')
config_command = executable('aeshash-config', dependencies: config_naming['built'])

install_man(
  configure_file(
    input: 'docs/OSSL_PROVIDER-aeshash.7.in',
    output: '@BASENAME@',
    configuration: {
      'VERSION': meson.project_version(),
      # roff may print a bare hyphen as a character that no shell takes for one.
      'MODULES': modulesdir.replace('-', '\\-'),
      'SNIPPETS': (prefix / get_option('datadir') / 'aeshash').replace('-', '\\-'),
    },
  ),
)

subdir('test')
