/* The operations that work row by row, on blocks of doubles. */
#ifndef PAP_ARITHMETIC_H
#define PAP_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>

#include "base/isa.h"

enum { PAP_MOST_LANES = 8 };

typedef enum {
    PAP_OP_SAME,
    PAP_OP_NEGATE,
    PAP_OP_ADD,
    PAP_OP_SUBTRACT,
    PAP_OP_MULTIPLY,
    PAP_OP_DIVIDE,
    PAP_OP_POWER,
    PAP_OP_REMAINDER,
    PAP_OP_QUOTIENT,
    PAP_OP_EQUAL,
    PAP_OP_UNEQUAL,
    PAP_OP_LESS,
    PAP_OP_AT_MOST,
    PAP_OP_GREATER,
    PAP_OP_AT_LEAST,
    PAP_OP_AND,
    PAP_OP_OR,
    PAP_OP_NOT,
    PAP_OP_ABS,
    PAP_OP_SQRT,
    PAP_OP_EXP,
    PAP_OP_LOG,
    PAP_OP_LOG_TO_BASE,
    PAP_OP_LOG1P,
    PAP_OP_ASINH,
    PAP_OP_FLOOR,
    PAP_OP_CEILING,
    PAP_OP_ROUND,
    PAP_OP_PMIN,
    PAP_OP_PMAX,
    PAP_OP_IS_NA,
    PAP_OP_IFELSE,
    PAP_OP_CASE, /* as ifelse, but a missing test is false */
    PAP_OP_COALESCE,
    PAP_OP_NA_IF,
    PAP_OP_ROW_SUM,
    PAP_OP_ROW_MEAN,
    PAP_OP_LOOK_UP, /* table[x] */
    PAP_OP_MATCH    /* table[i], where x is keys[i] */
} pap_opcode;

typedef struct {
    pap_opcode code;
    size_t count; /* of inputs */
    bool na_rm;
    const double *table;
    const double *keys; /* ascending, with no NaN */
    size_t key_count;
    double if_missing, if_absent; /* what MATCH gives otherwise */
} pap_operation_spec;

/* The inputs and `out` have room for `rows`, rounded up to a multiple of PAP_MOST_LANES. */
PAP_KERNEL_DECLARE(void, pap_operate,
                   (const pap_operation_spec *operation, const double *const *inputs, size_t rows,
                    double *out));

#endif
