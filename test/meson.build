subdir('reference')
subdir('attacks')
subdir('bench')
subdir('standalone')

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# No test reads the system's openssl.cnf or modules folder, or the user's own settings.
test_env = environment({
  'AESHASH_TEST_INSTRUMENTED': instrumented ? 'yes' : '',
  'OPENSSL_CONF': meson.current_source_dir() / 'support' / 'empty.cnf',
  'AESHASH_CPU_DISABLE': '',
  'AESHASH_TEST_BUILD': meson.project_build_root(),
  'AESHASH_TEST_VECTORS': meson.current_source_dir() / 'vectors',
})
if get_option('python') == 'enabled'
  test_env.set('AESHASH_TEST_PYTHON', package_python.full_path())
endif
test_flags = ['-D_GNU_SOURCE']
test_includes = include_directories('.')
test_timeout = 600
threads = dependency('threads')

support_library = static_library(
  'support',
  'support/fake_core.c',
  'support/kernels.c',
  'support/openssl.c',
  'support/testing.c',
  c_args: test_flags,
  dependencies: [cmocka, libcrypto.partial_dependency(compile_args: true, includes: true)],
  include_directories: [test_includes, core_includes],
  override_options: no_unity,
)

# What every suite links: the helpers, the model, and the provider and core as plain libraries.
testing = declare_dependency(
  compile_args: test_flags,
  dependencies: [cmocka, core, libcrypto],
  include_directories: [test_includes, provider_includes],
  link_with: [support_library, reference_library, provider_library],
)

# A folder is a meson suite, and each file in it a cmocka program.
foreach suite, names : {
  'core': ['batch', 'bounds', 'fsverity', 'fsverity_memory', 'fsverity_state', 'groups',
           'saved_state', 'selection', 'self_check', 'streaming', 'vectors'],
  'provider': ['calls', 'evp', 'fallback', 'part_size', 'settings', 'tree_params',
               'wrong_kernels'],
}
  foreach name : names
    program = executable(f'@suite@_@name@', suite / name + '.c', dependencies: testing)
    test(name, program, suite: suite, env: test_env, depends: module, timeout: test_timeout)
  endforeach
endforeach

subdir('clients')
subdir('library')

# The cipher layer is all inline, so it is built again as each AES back end has it.
foreach build : backend_builds
  if build[0] in ['aes_chains', 'aes_trees']
    name = 'cipher_@0@_@1@'.format(build[0], build[1].underscorify())
    probe = static_library(
      name,
      'core/cipher_probe.c',
      c_args: build[2] + cc.get_supported_arguments('-Wno-pass-failed'),
      include_directories: [test_includes, core_includes],
    )
    program = executable(name, 'core/cipher.c', dependencies: testing, link_with: probe)
    test(name, program, suite: 'core', env: test_env, timeout: test_timeout)
  endif
endforeach

subdir('assurance')
subdir('fuzz')

if not meson.is_cross_build()
  subdir('files')
  subdir('sum')

  # The check of aeshash-config under the sanitizers needs this too.
  kernel_fips = executable(
    'kernel_fips',
    'cli/kernel_fips.c',
    c_args: test_flags,
    dependencies: [config_naming['built'], cc.find_library('dl', required: false)],
  )
endif

# These run the machine's own programs, which cannot load a foreign or sanitized module.
if not meson.is_cross_build() and get_option('b_sanitize') == 'none'
  subdir('cli')
  if get_option('python') == 'enabled'
    subdir('python')
  endif
endif
