/* The AES trees: the chains' own constructions, on blocks of many lanes. */
#include "kernel/backend.h"
#include "kernel/cipher/iterate.h"
#include "kernel/construction/avon.h"
#include "kernel/construction/dm_rijndael256.h"
#include "kernel/construction/hirose_dbl.h"
#include "kernel/construction/mjh.h"

DEFINE_TREE(dm_tree, DM_RIJNDAEL256_16LANES, ON_MESSAGE_KEY(dm_rijndael256))
DEFINE_TREE(hirose_tree, HIROSE_DBL_16LANES, ON_MESSAGE(hirose_dbl))
DEFINE_TREE(mjh_double_tree, MJH_DOUBLE_16LANES, ON_MESSAGE_KEY(mjh))
DEFINE_TREE(avon_tree, AVON_16LANES, ON_MESSAGE(avon))

EXPORT_KERNELS(KERNEL(DM_RIJNDAEL256_16LANES, dm_tree), KERNEL(HIROSE_DBL_16LANES, hirose_tree),
               KERNEL(MJH_DOUBLE_16LANES, mjh_double_tree), KERNEL(AVON_16LANES, avon_tree));
