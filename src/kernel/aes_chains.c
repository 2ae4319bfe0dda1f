/* One chain of each construction that needs only AES rounds. */
#include "kernel/backend.h"
#include "kernel/cipher/run_ahead.h"
#include "kernel/construction/abreast_dm.h"
#include "kernel/construction/avon.h"
#include "kernel/construction/dm_rijndael256.h"
#include "kernel/construction/hirose_dbl.h"
#include "kernel/construction/knudsen_preneel.h"
#include "kernel/construction/lane_star.h"
#include "kernel/construction/lp231.h"
#include "kernel/construction/lp362.h"
#include "kernel/construction/luffa_star.h"
#include "kernel/construction/mdc2_aes128.h"
#include "kernel/construction/mjh.h"
#include "kernel/construction/peyrin.h"
#include "kernel/construction/shrimpton_stam.h"

DEFINE_KEYS_AHEAD(dm_chain, DM_RIJNDAEL256, dm_rijndael256, 2)
DEFINE_KEYS_AHEAD(mjh_chain, MJH, mjh, 1)
DEFINE_KEYS_AHEAD(mjh_double_chain, MJH_DOUBLE, mjh, 1)
DEFINE_CALLS_AHEAD(lane_chain, LANE_STAR, lane_star_first_ahead, lane_star)
DEFINE_ITERATION(abreast_chain, ABREAST_DM, ON_MESSAGE(abreast_dm))
DEFINE_ITERATION(hirose_chain, HIROSE_DBL, ON_MESSAGE(hirose_dbl))
DEFINE_ITERATION(mdc2_chain, MDC2_AES128, ON_MESSAGE(mdc2_aes128))
DEFINE_ITERATION(peyrin_i_chain, PEYRIN_I, ON_MESSAGE(peyrin_i))
DEFINE_ITERATION(peyrin_ii_chain, PEYRIN_II, ON_MESSAGE(peyrin_ii))
DEFINE_ITERATION(lp231_chain, LP231, ON_MESSAGE(lp231))
DEFINE_ITERATION(shrimpton_stam_chain, SHRIMPTON_STAM, ON_MESSAGE(shrimpton_stam))
DEFINE_ITERATION(lp362_chain, LP362, ON_MESSAGE(lp362))
DEFINE_ITERATION(knudsen_preneel_chain, KNUDSEN_PRENEEL, ON_MESSAGE(knudsen_preneel))
DEFINE_ITERATION(luffa_chain, LUFFA_STAR, ON_MESSAGE(luffa_star))
DEFINE_ITERATION(avon_chain, AVON, ON_MESSAGE(avon))

EXPORT_KERNELS(STREAM_KERNEL(PRIMITIVE_DM_RIJNDAEL256, dm_chain),
               STREAM_KERNEL(PRIMITIVE_MJH, mjh_chain),
               STREAM_KERNEL(PRIMITIVE_MJH_DOUBLE, mjh_double_chain),
               STREAM_KERNEL(PRIMITIVE_LANE_STAR, lane_chain),
               STREAM_KERNEL(PRIMITIVE_ABREAST_DM, abreast_chain),
               STREAM_KERNEL(PRIMITIVE_HIROSE_DBL, hirose_chain),
               STREAM_KERNEL(PRIMITIVE_MDC2_AES128, mdc2_chain),
               STREAM_KERNEL(PRIMITIVE_PEYRIN_I, peyrin_i_chain),
               STREAM_KERNEL(PRIMITIVE_PEYRIN_II, peyrin_ii_chain),
               STREAM_KERNEL(PRIMITIVE_LP231, lp231_chain),
               STREAM_KERNEL(PRIMITIVE_SHRIMPTON_STAM, shrimpton_stam_chain),
               STREAM_KERNEL(PRIMITIVE_LP362, lp362_chain),
               STREAM_KERNEL(PRIMITIVE_KNUDSEN_PRENEEL, knudsen_preneel_chain),
               STREAM_KERNEL(PRIMITIVE_LUFFA_STAR, luffa_chain),
               STREAM_KERNEL(PRIMITIVE_AVON, avon_chain));
