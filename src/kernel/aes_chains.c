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

DEFINE_CHAIN(abreast_chain, ABREAST_DM, abreast_dm)
DEFINE_CHAIN(hirose_chain, HIROSE_DBL, hirose_dbl)
DEFINE_CHAIN(mdc2_chain, MDC2_AES128, mdc2_aes128)
DEFINE_CHAIN(peyrin_i_chain, PEYRIN_I, peyrin_i)
DEFINE_CHAIN(peyrin_ii_chain, PEYRIN_II, peyrin_ii)
DEFINE_CHAIN(knudsen_preneel_chain, KNUDSEN_PRENEEL, knudsen_preneel)
DEFINE_CHAIN(avon_chain, AVON, avon)

/* In these, the keys depend on the state. */
#define STATE_KEYED_KERNELS                                                                        \
    STREAM_KERNEL(PRIMITIVE_ABREAST_DM, abreast_chain),                                            \
        STREAM_KERNEL(PRIMITIVE_HIROSE_DBL, hirose_chain),                                         \
        STREAM_KERNEL(PRIMITIVE_MDC2_AES128, mdc2_chain),                                          \
        STREAM_KERNEL(PRIMITIVE_PEYRIN_I, peyrin_i_chain),                                         \
        STREAM_KERNEL(PRIMITIVE_PEYRIN_II, peyrin_ii_chain),                                       \
        STREAM_KERNEL(PRIMITIVE_KNUDSEN_PRENEEL, knudsen_preneel_chain),                           \
        STREAM_KERNEL(PRIMITIVE_AVON, avon_chain)

#ifdef PACKED_KEYS
/* The other constructions have their keys in time, and so would gain nothing. */
enum { STREAM_STACK = 2 << 10 };

EXPORT_KERNELS(STATE_KEYED_KERNELS);
#else
DEFINE_KEYS_AHEAD(dm_chain, DM_RIJNDAEL256, dm_rijndael256, dm_rijndael256_under, 2)
DEFINE_KEYS_AHEAD(mjh_chain, MJH, mjh, mjh_under, 1)
DEFINE_KEYS_AHEAD(mjh_double_chain, MJH_DOUBLE, mjh_double, mjh_under, 1)
DEFINE_CALLS_AHEAD(lane_chain, LANE_STAR, lane_star, lane_star_first_ahead)
DEFINE_CHAIN(lp231_chain, LP231, lp231)
DEFINE_CHAIN(shrimpton_stam_chain, SHRIMPTON_STAM, shrimpton_stam)
DEFINE_CHAIN(lp362_chain, LP362, lp362)
DEFINE_CHAIN(luffa_chain, LUFFA_STAR, luffa_star)

/* On Arm, gcc gives Rijndael-256's schedule a place in memory as well as its registers. */
#ifdef __aarch64__
enum { STREAM_STACK = 9472 };
#else
enum { STREAM_STACK = 6656 };
#endif

EXPORT_KERNELS(STATE_KEYED_KERNELS, STREAM_KERNEL(PRIMITIVE_DM_RIJNDAEL256, dm_chain),
               STREAM_KERNEL(PRIMITIVE_MJH, mjh_chain),
               STREAM_KERNEL(PRIMITIVE_MJH_DOUBLE, mjh_double_chain),
               STREAM_KERNEL(PRIMITIVE_LANE_STAR, lane_chain),
               STREAM_KERNEL(PRIMITIVE_LP231, lp231_chain),
               STREAM_KERNEL(PRIMITIVE_SHRIMPTON_STAM, shrimpton_stam_chain),
               STREAM_KERNEL(PRIMITIVE_LP362, lp362_chain),
               STREAM_KERNEL(PRIMITIVE_LUFFA_STAR, luffa_chain));
#endif
