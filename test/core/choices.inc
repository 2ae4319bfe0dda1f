/*
 * For selection.c. After each CPU come its back ends for:
 *   MJH, QPB-DBL and AVON-16LANES
 *   SHA256-SMS, SHA2-256 and SHA2-512
 *   SHA256-4LANES, -8LANES and -16LANES, and SHA512-4LANES and -8LANES
 *   FSVERITY-SHA256 and FSVERITY-SHA512
 */
/* clang-format off */
{{0, DESIGN_UNKNOWN},
    "portable portable portable",
    "portable portable portable",
    "portable portable portable portable portable",
    "portable portable"},
    /* clang-format on */
