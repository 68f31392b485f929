/* One source, several instruction sets. The Makefile compiles each *_kernel.c once for each,
 * with PAP_ISA set to its name and PAP_VECTOR_BYTES to its width. A kernel must give the same
 * bits on all: vectorise across outputs, so that every sum keeps one order.
 *
 *   gram.h         PAP_KERNEL_DECLARE(void, pap_gram_add, (const double *x, size_t n));
 *   gram_kernel.c  void PAP_KERNEL(pap_gram_add)(const double *x, size_t n) { ... }
 *   a caller       PAP_KERNEL_CHOOSE(pap_gram_add)(x, n);
 */
#ifndef PAP_ISA_H
#define PAP_ISA_H

/* BASE is SSE2 on x86-64 and NEON on arm64. */
typedef enum { PAP_ISA_BASE, PAP_ISA_AVX2, PAP_ISA_AVX512 } pap_isa;

/* The widest that this machine has, within the limit. */
pap_isa pap_isa_chosen(void);

/* Lets tests run the narrower kernels. Call it while no kernel runs. */
void pap_isa_limit(pap_isa widest);

#define PAP_KERNEL_JOIN(name, isa) name##_##isa
#define PAP_KERNEL_EXPAND(name, isa) PAP_KERNEL_JOIN(name, isa)
#define PAP_KERNEL(name) PAP_KERNEL_EXPAND(name, PAP_ISA)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#ifdef __x86_64__
#define PAP_KERNEL_DECLARE(type, name, parameters)                                                 \
    type name##_base parameters;                                                                   \
    type name##_avx2 parameters;                                                                   \
    type name##_avx512 parameters
#define PAP_KERNEL_CHOOSE(name)                                                                    \
    (pap_isa_chosen() == PAP_ISA_AVX512 ? name##_avx512                                            \
     : pap_isa_chosen() == PAP_ISA_AVX2 ? name##_avx2                                              \
                                        : name##_base)
#else
#define PAP_KERNEL_DECLARE(type, name, parameters) type name##_base parameters
#define PAP_KERNEL_CHOOSE(name) name##_base
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef PAP_VECTOR_BYTES
enum { PAP_LANES = PAP_VECTOR_BYTES / 8 };

/* PAP_LANES doubles, at any address that a double may have. */
typedef double pap_vector __attribute__((vector_size(PAP_VECTOR_BYTES), aligned(8), may_alias));
#endif

#endif
