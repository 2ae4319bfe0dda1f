config_library = static_library(
  'config',
  'additions.c',
  'block.c',
  'check.c',
  'disk.c',
  'edits.c',
  'fips.c',
  'host_file.c',
  'main.c',
  'meaning.c',
  'messages.c',
  'output.c',
  'permissions.c',
  'print.c',
  'sections.c',
  'status.c',
  'wrapper.c',
  'write.c',
  c_args: ['-D_GNU_SOURCE', '-DAESHASH_VERSION="@0@"'.format(meson.project_version())],
  dependencies: [libcrypto, files_engine],
  include_directories: [core_includes, provider_includes],
  override_options: no_unity,
)

# The command is linked twice, to name the built module and the installed one.
config_naming = {}
foreach place, path : {
  'built': module.full_path(),
  'installed': installed_module,
}
  source = configure_file(
    input: 'module_path.c.in',
    output: place + '_module_path.c',
    configuration: {'PATH': path.replace('\\', '\\\\').replace('"', '\\"')},
  )
  config_naming += {
    place: declare_dependency(sources: source, link_whole: config_library, dependencies: libcrypto),
  }
endforeach

executable('aeshash-config', dependencies: config_naming['installed'], install: true)
install_man('../../docs/aeshash-config.1')
