#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "data/sort.h"

static void strings_sort_as_strcmp_orders_them(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    pap_random random;
    pap_random_start(&random, &(pap_digest){{4}}, 0);
    for (uint32_t round = 0; round < 60; round++) {
        const char *strings[COUNT];
        const size_t count = 1 + pap_random_below(&random, round % 2 ? COUNT : 60);
        for (size_t i = 0; i < count; i++)
            strings[i] = pap_arena_printf(&test_arena, "%.*s%s%0*u", (int)round % 5, "unit-",
                                          i % 3 ? "" : "é", (int)(round + i % 2 * round),
                                          pap_random_below(&random, 1U << round % 30));
        bool repeats, seen = false;
        uint32_t *order = pap_sort_strings(strings, count, NULL, &repeats);
        for (size_t i = 1; i < count; i++) {
            const int sign = strcmp(strings[order[i - 1]], strings[order[i]]);
            assert_true(sign < 0 || (sign == 0 && order[i - 1] < order[i]));
            seen |= sign == 0;
        }
        assert_true(repeats == seen);
        free(order);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(strings_sort_as_strcmp_orders_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
