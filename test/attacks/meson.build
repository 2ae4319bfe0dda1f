# scripts/test attacks builds and runs these.
attacks = []
foreach name : ['avon', 'lp362', 'qpb_dbl', 'shrimpton_stam']
  attacks += executable(
    name,
    name + '.c',
    'experiment.c',
    'toy.c',
    dependencies: [reference, cc.find_library('m', required: false)],
    build_by_default: false,
    override_options: no_unity,
  )
endforeach
alias_target('attacks', attacks)
