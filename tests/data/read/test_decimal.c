#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "data/read/decimal.h"

static void a_float_is_its_shortest_decimal(void **state)
{
    (void)state;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{3}}, 0);
    assert_true(pap_decimal_of_float(0.346F) == 0.346 &&
                pap_decimal_of_float(16777215) == 16777215);
    for (int round = 0; round < 100000; round++) {
        char text[400];
        snprintf(text, sizeof text, "%.*fe%d", round % 9, pap_random_uniform(&random) * 18 - 9,
                 (int)pap_random_below(&random, 30) - 17);
        const float value = strtof(text, NULL);
        int digits = 1;
        do
            snprintf(text, sizeof text, "%.*g", digits++, value);
        while (strtof(text, NULL) != value);
        if (pap_decimal_of_float(value) != strtod(text, NULL))
            fail_msg("%s gave %.17g", text, pap_decimal_of_float(value));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_float_is_its_shortest_decimal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
