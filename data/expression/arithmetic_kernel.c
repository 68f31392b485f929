#include "data/expression/arithmetic.h"

#include "base/sleef.h"
#include "data/expression/rounding.h"
#include "data/expression/series.h"

typedef int64_t lane_mask __attribute__((vector_size(PAP_VECTOR_BYTES)));

static inline pap_vector all(double value)
{
    return value - (pap_vector){0};
}

static inline pap_vector choose(lane_mask test, pap_vector yes, pap_vector no)
{
    return (pap_vector)((test & (lane_mask)yes) | (~test & (lane_mask)no));
}

static inline lane_mask is_nan(pap_vector x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

static inline lane_mask is_missing(pap_vector x)
{
    return is_nan(x) & ((lane_mask)x != PAP_UNDEFINED_BITS);
}

/* A NaN is missing if an input is, and otherwise undefined. */
static inline pap_vector settled(pap_vector result, pap_vector a, pap_vector b)
{
    return choose(is_nan(result),
                  choose(is_missing(a) | is_missing(b), all(NAN), all(pap_undefined())), result);
}

static inline pap_vector truth(lane_mask test, lane_mask unknown)
{
    return choose(unknown, all(NAN), choose(test, all(1), all(0)));
}

static inline pap_vector each(double (*function)(double, double), pap_vector a, pap_vector b)
{
    pap_vector out = a;
    for (int lane = 0; lane < PAP_LANES; lane++)
        out[lane] = function(a[lane], b[lane]);
    return out;
}

static inline pap_vector each_one(double (*function)(double), pap_vector a)
{
    for (int lane = 0; lane < PAP_LANES; lane++)
        a[lane] = function(a[lane]);
    return a;
}

/* SLEEF's cinz functions give the same bits at every width. */
#if PAP_VECTOR_BYTES == 64
#define SLEEF(name, a) Sleef_cinz_##name##d8_u10avx512fnofma(a)
#define SLEEF_POWER(a, b) Sleef_cinz_powd8_u10avx512fnofma(a, b)
#elif PAP_VECTOR_BYTES == 32
#define SLEEF(name, a) Sleef_cinz_##name##d4_u10avx(a)
#define SLEEF_POWER(a, b) Sleef_cinz_powd4_u10avx(a, b)
#else
/* SLEEF declares a const result, so to clang its functions do not fit `each`. */
#define LANE(name, a, lane) Sleef_cinz_##name##d1_u10purec((a)[lane])
#define SLEEF(name, a) ((pap_vector){LANE(name, a, 0), LANE(name, a, 1)})
#define POWER_LANE(a, b, lane) Sleef_cinz_powd1_u10purec((a)[lane], (b)[lane])
#define SLEEF_POWER(a, b) ((pap_vector){POWER_LANE(a, b, 0), POWER_LANE(a, b, 1)})
_Static_assert(PAP_LANES == 2, "the narrowest vector has two lanes");
#endif

/* As in R, a square is a product. */
static inline pap_vector power(pap_vector a, pap_vector b)
{
    bool squares = true;
    for (int lane = 0; lane < PAP_LANES; lane++)
        squares = squares && b[lane] == 2;
    if (squares)
        return a * a;
    return choose(b == 2, a * a, SLEEF_POWER(a + 0.0, b));
}

/* Powers of ten and of two have exact logarithms. */
static double log_to_base(double x, double base)
{
    if (base == 10 || base == 2)
        return base == 10 ? Sleef_cinz_log10d1_u10purec(x) : Sleef_cinz_log2d1_u10purec(x);
    return Sleef_cinz_logd1_u10purec(x) / Sleef_cinz_logd1_u10purec(base);
}

static inline pap_vector extreme(lane_mask second_wins, pap_vector a, pap_vector b, bool na_rm)
{
    return choose(second_wins | (na_rm ? is_nan(a) : is_nan(b)), b, a);
}

/* Adds with the rounding errors kept apart (Knuth's two-sum), as R adds in extended precision. */
static pap_vector add_across(const pap_operation_spec *operation, const double *const *inputs,
                             size_t at)
{
    pap_vector sum = {0}, error = {0}, count = {0};
    lane_mask missing = {0};
    for (size_t i = 0; i < operation->count; i++) {
        pap_vector x = *(const pap_vector *)(inputs[i] + at);
        const lane_mask skipped = operation->na_rm ? is_nan(x) : (lane_mask){0};
        x = choose(skipped, all(0), x);
        count += choose(skipped, all(0), all(1));
        missing |= is_missing(x);
        const pap_vector next = sum + x, added = next - sum;
        error += (sum - (next - added)) + (x - added);
        sum = next;
    }
    error = choose(is_nan(error), all(0), error);
    if (operation->code == PAP_OP_ROW_MEAN) {
        for (int lane = 0; lane < PAP_LANES; lane++)
            sum[lane] = pap_precise_quotient(sum[lane], error[lane], count[lane]);
        missing |= count == 0;
    } else {
        sum += error;
    }
    return choose(missing, all(NAN), choose(is_nan(sum), all(pap_undefined()), sum));
}

static double match(const pap_operation_spec *operation, double x)
{
    if (isnan(x))
        return pap_is_undefined(x) ? operation->if_absent : operation->if_missing;
    size_t at = 0;
    for (size_t span = operation->key_count; span > 1; span -= span / 2)
        at += operation->keys[at + span / 2] <= x ? span / 2 : 0;
    return operation->key_count && operation->keys[at] == x ? operation->table[at]
                                                            : operation->if_absent;
}

#define INPUT(index) (*(const pap_vector *)(inputs[(index) < operation->count ? (index) : 0] + at))
#define GIVES(code, value)                                                                         \
    case code:                                                                                     \
        for (size_t at = 0; at < count; at += PAP_LANES) {                                         \
            const pap_vector a = INPUT(0), b = INPUT(1), c = INPUT(2);                             \
            (void)a, (void)b, (void)c;                                                             \
            *(pap_vector *)(out + at) = (value);                                                   \
        }                                                                                          \
        break
#define COMPUTES(code, value) GIVES(code, settled(value, a, b))
#define COMPARES(code, test) GIVES(code, truth(test, is_nan(a) | is_nan(b)))

void PAP_KERNEL(pap_operate)(const pap_operation_spec *operation, const double *const *inputs,
                             size_t rows, double *out)
{
    const size_t count = (rows + PAP_MOST_LANES - 1) / PAP_MOST_LANES * PAP_MOST_LANES;
    switch (operation->code) {
        GIVES(PAP_OP_SAME, a);
        COMPUTES(PAP_OP_NEGATE, -a);
        COMPUTES(PAP_OP_ADD, a + b);
        COMPUTES(PAP_OP_SUBTRACT, a - b);
        COMPUTES(PAP_OP_MULTIPLY, a * b);
        COMPUTES(PAP_OP_DIVIDE, a / b);
        COMPUTES(PAP_OP_POWER, power(a, b));
        COMPUTES(PAP_OP_REMAINDER, each(pap_floored_remainder, a, b));
        COMPUTES(PAP_OP_QUOTIENT, each(pap_floored_quotient, a, b));
        COMPARES(PAP_OP_EQUAL, a == b);
        COMPARES(PAP_OP_UNEQUAL, a != b);
        COMPARES(PAP_OP_LESS, a < b);
        COMPARES(PAP_OP_AT_MOST, a <= b);
        COMPARES(PAP_OP_GREATER, a > b);
        COMPARES(PAP_OP_AT_LEAST, a >= b);
        COMPARES(PAP_OP_NOT, a == 0);
        GIVES(PAP_OP_AND,
              truth((a != 0) & (b != 0), (is_nan(a) | is_nan(b)) & (a != 0) & (b != 0)));
        GIVES(PAP_OP_OR, truth((a != 0) | (b != 0),
                               (is_nan(a) & (is_nan(b) | (b == 0))) | (is_nan(b) & (a == 0))));
        COMPUTES(PAP_OP_ABS, each_one(fabs, a));
        COMPUTES(PAP_OP_SQRT, each_one(sqrt, a));
        COMPUTES(PAP_OP_EXP, SLEEF(exp, a));
        COMPUTES(PAP_OP_LOG, SLEEF(log, a));
        COMPUTES(PAP_OP_LOG_TO_BASE, each(log_to_base, a, b));
        COMPUTES(PAP_OP_LOG1P, SLEEF(log1p, a));
        COMPUTES(PAP_OP_ASINH, SLEEF(asinh, a));
        COMPUTES(PAP_OP_FLOOR, each_one(floor, a));
        COMPUTES(PAP_OP_CEILING, each_one(ceil, a));
        COMPUTES(PAP_OP_ROUND, each(pap_round_to_digits, a, b));
        GIVES(PAP_OP_PMIN, extreme(b < a, a, b, operation->na_rm));
        GIVES(PAP_OP_PMAX, extreme(b > a, a, b, operation->na_rm));
        GIVES(PAP_OP_IS_NA, truth(is_nan(a), (lane_mask){0}));
        GIVES(PAP_OP_IFELSE, choose(is_nan(a), all(NAN), choose(a != 0, b, c)));
        GIVES(PAP_OP_CASE, choose(is_nan(a) | (a == 0), c, b));
        GIVES(PAP_OP_COALESCE, choose(is_nan(a), b, a));
        GIVES(PAP_OP_NA_IF, choose(a == b, all(NAN), a));
    case PAP_OP_ROW_SUM:
        GIVES(PAP_OP_ROW_MEAN, add_across(operation, inputs, at));
    case PAP_OP_LOOK_UP:
        pap_values_look_up(inputs[0], rows, operation->table, out);
        for (size_t at = rows; at < count; at++)
            out[at] = NAN;
        break;
    case PAP_OP_MATCH:
        for (size_t at = 0; at < count; at++)
            out[at] = match(operation, inputs[0][at]);
        break;
    }
}
