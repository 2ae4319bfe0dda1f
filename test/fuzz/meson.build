steered = static_library('steered', 'steered.c', dependencies: testing)

foreach name : ['batch', 'calls', 'deserialize', 'fsverity', 'list', 'settings', 'takeover']
  target = static_library(f'target_@name@', name + '.c', dependencies: testing)
  replay = executable(
    f'replay_@name@',
    'replay.c',
    c_args: f'-DKEPT_INPUTS="fuzz-@name@.txt"',
    dependencies: testing,
    link_with: [target, steered, sum_library],
  )
  test(f'replay_@name@', replay, suite: 'fuzz', env: test_env, timeout: test_timeout)

  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable(
      f'fuzz_@name@',
      dependencies: testing,
      link_args: '-fsanitize=fuzzer',
      link_whole: target,
      link_with: [steered, sum_library],
    )
  endif
endforeach
