executable(
  'transcript',
  'transcript.c',
  dependencies: core,
  include_directories: '..',
  build_by_default: false,
)

if host_machine.cpu_family() == 'aarch64' and host_machine.system() == 'linux'
  shared_module(
    'no_crypto',
    'no_crypto.c',
    name_prefix: '',
    build_by_default: get_option('tests').enabled(),
  )
endif
