foreach name : ['coexistence', 'copyctx', 'keyed', 'serialize']
  program = executable(f'clients_@name@', name + '.c', dependencies: testing)
  test(name, program, suite: 'clients', env: test_env, depends: module, timeout: test_timeout)
endforeach
