# -P keeps the current folder off the path, since the provider there is also named aeshash.so.
test(
  'package',
  package_python,
  args: ['-B', '-P', '-m', 'pytest', '-q', '-rs', meson.current_source_dir()],
  suite: 'python',
  env: {
    'AESHASH_CPU_DISABLE': '',
    'OPENSSL_CONF': meson.project_source_root() / 'test' / 'support' / 'empty.cnf',
    'PYTHONPATH': package_path,
  },
  depends: package_module,
  timeout: test_timeout,
)
