# Only pip's builds install the package, since site-packages is pip's to manage.
for_pip = get_option('python') == 'only'
package_folder = package_python.get_install_dir(pure: false, subdir: 'aeshash')

# Not extension_module(), which knows the stable ABI only from meson 1.3.
package_module = shared_module(
  '_native',
  package_sources,
  name_prefix: '',
  name_suffix: 'abi3.so',
  dependencies: [core, files_engine, package_python.dependency(include_type: 'system')],
  gnu_symbol_visibility: 'hidden',
  override_options: no_unity,
  install: for_pip,
  install_dir: package_folder,
)

foreach name : ['__init__.py', '_native.pyi', 'py.typed']
  configure_file(input: name, output: name, copy: true)
  if for_pip
    package_python.install_sources(name, pure: false, subdir: 'aeshash')
  endif
endforeach
