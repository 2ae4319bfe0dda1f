/*
 * Preloaded into an emulated AArch64 program, this reports a Raspberry Pi 4's features: qemu's
 * Cortex-A72 always has the crypto extension.
 */
#include <sys/auxv.h>

unsigned long getauxval(unsigned long type)
{
    return type == AT_HWCAP ? HWCAP_FP | HWCAP_ASIMD | HWCAP_EVTSTRM | HWCAP_CRC32 : 0;
}
