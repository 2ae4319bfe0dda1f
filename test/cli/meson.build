witness = shared_module(
  'witness',
  'witness.c',
  name_prefix: '',
  c_args: test_flags,
  dependencies: [
    cc.find_library('dl', required: false),
    libcrypto.partial_dependency(compile_args: true, includes: true),
  ],
)
hash_file = executable('hash_file', '../../examples/hash_file.c', dependencies: libcrypto)

foreach name : ['accelerate', 'activation', 'bench', 'config', 'config_files', 'examples',
                'manual', 'openssl', 'python', 'scripts', 'signatures', 'tls']
  test(
    name,
    python,
    args: ['-B', files(f'test_@name@.py')],
    suite: 'cli',
    env: test_env,
    depends: [module, aeshashsum, config_command, witness, kernel_fips, hash_file, bench_digests],
    timeout: test_timeout,
  )
endforeach

library_examples = []
foreach name : ['chunk_store', 'merkle_root']
  library_examples += executable(name, f'../../examples/@name@.c', dependencies: public)
endforeach

test(
  'library',
  python,
  args: ['-B', files('test_library.py')],
  suite: 'cli',
  env: test_env,
  depends: [library_examples, static_aeshash, module, aeshashsum, config_command],
  timeout: test_timeout,
)

test(
  'model',
  python,
  args: ['-B', files('test_model.py')],
  suite: 'cli',
  env: test_env,
  depends: [module, compress, bench_diffusion],
  timeout: test_timeout,
)

test(
  'fsverity_command',
  python,
  args: ['-B', files('test_fsverity.py')],
  suite: 'cli',
  env: test_env,
  depends: [module, executable('digest_with', 'digest_with.c', dependencies: libcrypto)],
  timeout: test_timeout,
)
