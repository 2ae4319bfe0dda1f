provider_includes = include_directories('.')

provider_library = static_library(
  'provider',
  'digest/context.c',
  'digest/context_params.c',
  'digest/legacy_names.c',
  'digest/offerings.c',
  'entry.c',
  'errors.c',
  'host.c',
  'kdf/hkdf.c',
  'kdf/kdf.c',
  'kdf/pbkdf2.c',
  'kdf/tls13_kdf.c',
  'kept.c',
  windows ? 'loader_windows.c' : 'loader.c',
  'mac/hmac.c',
  'params.c',
  'report.c',
  'settings.c',
  'takeover/keyed.c',
  'takeover/others.c',
  'takeover/table.c',
  c_args: ['-D_GNU_SOURCE', '-DAESHASH_VERSION="@0@"'.format(meson.project_version())],
  dependencies: [
    # Headers alone: linking libcrypto could pull a second copy of it into the host.
    libcrypto.partial_dependency(compile_args: true, includes: true),
    cc.find_library('dl', required: false),
  ],
  include_directories: core_includes,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: no_unity,
)
exports = meson.current_source_dir() / 'exports.map'
