foreach name : ['openssl']
  test(
    name,
    python,
    args: ['-B', files(f'test_@name@.py')],
    suite: 'cli',
    env: test_env,
    depends: module,
    timeout: test_timeout,
  )
endforeach
