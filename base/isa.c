#include "base/isa.h"

static pap_isa limit = PAP_ISA_AVX512;

pap_isa pap_isa_chosen(void)
{
#ifdef __x86_64__
    if (limit >= PAP_ISA_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return PAP_ISA_AVX512;
    if (limit >= PAP_ISA_AVX2 && __builtin_cpu_supports("avx2"))
        return PAP_ISA_AVX2;
#endif
    return PAP_ISA_BASE;
}

void pap_isa_limit(pap_isa widest)
{
    limit = widest;
}
