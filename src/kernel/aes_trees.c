/* The AES trees: the chains' own constructions, on blocks of many lanes. */
#include "kernel/backend.h"
#include "kernel/cipher/iterate.h"
#include "kernel/construction/avon.h"
#include "kernel/construction/dm_rijndael256.h"
#include "kernel/construction/hirose_dbl.h"
#include "kernel/construction/mjh.h"

DEFINE_TREE(dm_tree, DM_RIJNDAEL256, dm_rijndael256)
DEFINE_TREE(hirose_tree, HIROSE_DBL, hirose_dbl)
DEFINE_TREE(mjh_double_tree, MJH_DOUBLE, mjh_double)
DEFINE_TREE(avon_tree, AVON, avon)

enum { LANES_STACK = 5632 };

EXPORT_KERNELS(LANES_KERNEL(PRIMITIVE_DM_RIJNDAEL256, BLOCK_LANES, dm_tree),
               LANES_KERNEL(PRIMITIVE_HIROSE_DBL, BLOCK_LANES, hirose_tree),
               LANES_KERNEL(PRIMITIVE_MJH_DOUBLE, BLOCK_LANES, mjh_double_tree),
               LANES_KERNEL(PRIMITIVE_AVON, BLOCK_LANES, avon_tree));
