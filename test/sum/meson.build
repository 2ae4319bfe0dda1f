sum_env = test_env
sum_env.set('PYTHONPATH', meson.current_source_dir() / '..' / 'cli')

share = []
if host_machine.system() == 'linux'
  share = shared_module(
    'share',
    'share.c',
    name_prefix: '',
    c_args: '-D_GNU_SOURCE',
    override_options: ['b_sanitize=none', 'b_coverage=false'],
  )
endif

foreach name : [
  'archives',
  'audit',
  'coreutils',
  'digests',
  'hazards',
  'lists',
  'model',
  'options',
  'output',
  'parts',
  'rules',
  'trees',
  'update',
]
  test(
    'sum_' + name,
    python,
    args: ['-B', files(f'test_@name@.py')],
    suite: ['cli', 'sum'],
    env: sum_env,
    depends: [aeshashsum, share],
    timeout: test_timeout,
  )
endforeach

test(
  'sum_part_sizes',
  executable('sum_part_sizes', 'parts.c', dependencies: testing, link_with: sum_library),
  suite: 'sum',
  env: test_env,
  timeout: test_timeout,
)
