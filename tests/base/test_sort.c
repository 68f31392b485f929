#include "tests/support/support.h"

#include "base/sort.h"

typedef struct {
    int key, place, padding;
} item;

static int by_key(const void *left, const void *right)
{
    return ((const item *)left)->key - ((const item *)right)->key;
}

static void equal_items_keep_their_order(void **state)
{
    (void)state;
    enum { MOST = 200 };
    item items[MOST];
    for (int count = 0; count <= MOST; count++) {
        for (int i = 0; i < count; i++)
            items[i] = (item){(i * i * 31 + count) % 7, i, 0};
        pap_sort(items, (size_t)count, sizeof *items, by_key);
        for (int i = 0; i < count; i++) {
            assert_int_equal(items[i].key, (items[i].place * items[i].place * 31 + count) % 7);
            assert_true(!i || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].place < items[i].place));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(equal_items_keep_their_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
