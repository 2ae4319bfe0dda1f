libssl = dependency('libssl')

foreach name : ['coexistence', 'copyctx', 'errors', 'guest', 'hmac', 'keyed', 'late_free',
                'legacy_names', 'legacy_threads', 'lifetimes', 'offers', 'random_calls', 'rfcs',
                'serialize', 'takeover']
  program = executable(f'clients_@name@', name + '.c', dependencies: [testing, libssl, threads])
  test(name, program, suite: 'clients', env: test_env, depends: module, timeout: test_timeout)
endforeach
