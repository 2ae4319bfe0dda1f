sum_env = test_env
sum_env.set('PYTHONPATH', meson.current_source_dir() / '..' / 'cli')

foreach name : ['audit', 'coreutils', 'digests', 'hazards', 'lists', 'options', 'trees']
  test(
    'sum_' + name,
    python,
    args: ['-B', files(f'test_@name@.py')],
    suite: ['cli', 'sum'],
    env: sum_env,
    depends: aeshashsum,
    timeout: test_timeout,
  )
endforeach
