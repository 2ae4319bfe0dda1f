answers = static_library('answers', 'answers.c', 'stack.c', dependencies: [testing, threads])
assurance_needs = [testing, threads, cc.find_library('dl', required: false)]

# Lazy binding would save the registers on the stack, and nothing is promised of what those hold.
bind_now = cc.get_supported_link_arguments('-Wl,-z,now')

foreach name : ['counts', 'evp_stack', 'reload', 'small_stack', 'threads', 'wiping']
  program = executable(
    name,
    name + '.c',
    dependencies: assurance_needs,
    link_args: bind_now,
    link_with: answers,
  )
  test(name, program, suite: 'assurance', env: test_env, depends: module, timeout: test_timeout)
endforeach

# Programs that only test/checks/ builds and runs.
on_demand = {'build_by_default': false, 'dependencies': testing}
leaky = static_library('leaky', 'leaky.c', kwargs: on_demand)
planted_list = static_library('planted_list', 'planted_list.c', kwargs: on_demand)

executable('long_messages', 'long_messages.c', kwargs: on_demand)
executable('runnable', 'runnable.c', kwargs: on_demand)
executable('undefined_message', 'undefined_message.c', link_with: leaky, kwargs: on_demand)
foreach name : ['self_check', 'vectors']
  executable(f'planted_@name@', f'../core/@name@.c', link_whole: planted_list, kwargs: on_demand)
endforeach
