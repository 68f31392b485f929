/* Tables among a PDF's words. A page is drawn as lines of text, a letter to each 5 points. */
#include "tests/support/support.h"

#include <string.h>

#include "data/paper/assemble.h"
#include "data/paper/pdf/page.h"

typedef struct {
    bool turned, bitmap_font;
    double picture_share;
} setting;

static pap_paper read_page(const char *drawing, setting how)
{
    enum { LETTER = 5, LINE = 12, SIDE = 800 };
    pap_pdf_page page = {SIDE, SIDE, PAP_NEW(&test_arena, pap_word, strlen(drawing) + 1), 0,
                         how.picture_share};
    double left = 40, baseline = 60;
    for (const char *at = drawing; *at;) {
        const size_t length = strcspn(at, " \n");
        const double height = how.bitmap_font ? 22 : 10.5;
        const double bottom = baseline + height * (how.bitmap_font ? 0.27 : 0.22);
        pap_box box = {left, bottom - height, left + LETTER * (double)length, bottom};
        if (how.turned)
            box = (pap_box){box.top, SIDE - box.right, box.bottom, SIDE - box.left};
        if (length)
            page.words[page.count++] =
                (pap_word){box, pap_arena_printf(&test_arena, "%.*s", (int)length, at)};
        at += length;
        left = *at == '\n' ? 40 : left + LETTER * (double)length + 4;
        baseline += *at == '\n' ? LINE : 0;
        at += *at != '\0';
    }
    pap_paper paper = {0};
    pap_blocks blocks = {&paper, "paper.pdf"};
    pap_pdf_read_pages(&page, 1, &blocks);
    pap_paper_assemble(&blocks);
    pap_buffer_free(&blocks.cells);
    return paper;
}

static void assert_table(const char *drawing, setting how, const char *cells)
{
    pap_paper paper = read_page(drawing, how);
    assert_int_equal(paper.table_count, 1);
    const pap_paper_table *t = paper.tables;
    const char *read = pap_arena_printf(&test_arena, "%s\n", t->location);
    for (size_t i = 0; i < t->rows * t->columns; i++)
        read = pap_arena_printf(&test_arena, "%s%s|%s", read, t->cells[i].text,
                                (i + 1) % t->columns ? "" : "\n");
    assert_string_equal(read, cells);
    pap_arena_free(&paper.arena);
}

static void a_table_reads_alike_turned_or_in_a_bitmap_font(void **state)
{
    (void)state;
    const setting all[] = {{0}, {.turned = true}, {.bitmap_font = true}};
    for (size_t i = 0; i < PAP_COUNT(all); i++)
        assert_table("Table 2: Effects of training\n\n"
                     "                  Earnings      Employed\n"
                     "Training         688.7***       0.052\n"
                     "                   (218.4)       (0.031)\n"
                     "Observations      600            598\n",
                     all[i],
                     "Table 2\n|Earnings|Employed|\nTraining|688.7***|0.052|\n|(218.4)|(0.031)|\n"
                     "Observations|600|598|\n");
}

static void control_codes_keep_ligatures_and_minus_signs(void **state)
{
    (void)state;
    assert_table("Table 1: Results\n\n"
                 "E\x1b"
                 "ect        \x03"
                 "0.52       \x15"
                 "0.10\n"
                 "              (0.21)       (0.30)\n",
                 (setting){0}, "Table 1\nEffect|−0.52|–0.10|\n|(0.21)|(0.30)|\n");
}

#define COLUMNS                                                                                    \
    "some words that run on in the first of columns      and others that run on in the second "    \
    "column here\n"

static void a_wide_table_with_long_labels_is_not_cut_at_the_gutter(void **state)
{
    (void)state;
    assert_table(
        "Table 3. Estimates of the effects of two kinds of letter on turnout in the primary\n"
        "election of that August in the whole state\n"
        "A letter about civic duty with its errors             0.018 (0.003)       0.019 (0.003)\n"
        "A letter about neighbours with its errors            0.081 (0.003)       0.082 (0.003)\n"
        "\n\n" COLUMNS COLUMNS COLUMNS COLUMNS COLUMNS COLUMNS COLUMNS COLUMNS,
        (setting){0},
        "Table 3\nA letter about civic duty with its errors|0.018 (0.003)|0.019 (0.003)|\n"
        "A letter about neighbours with its errors|0.081 (0.003)|0.082 (0.003)|\n");
}

#define PROSE                                                                                      \
    "a line of running text that is long enough to reach from one margin across to the other\n"

static void a_short_centred_caption_makes_no_second_column(void **state)
{
    (void)state;
    assert_table(
        "                                           Table 1: Effects\n"
        "                       Treated     0.037      0.064      0.323\n"
        "                                     (0.092)    (0.089)    (0.091)\n\n" PROSE PROSE PROSE,
        (setting){0}, "Table 1\nTreated|0.037|0.064|0.323|\n|(0.092)|(0.089)|(0.091)|\n");
}

static void a_scan_is_unread(void **state)
{
    (void)state;
    pap_paper paper = read_page("", (setting){.picture_share = 1});
    assert_int_equal(paper.unread.count, 1);
    assert_string_equal(paper.unread.items[0], "page 1, which is a picture");
    pap_arena_free(&paper.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_alike_turned_or_in_a_bitmap_font),
        cmocka_unit_test(control_codes_keep_ligatures_and_minus_signs),
        cmocka_unit_test(a_wide_table_with_long_labels_is_not_cut_at_the_gutter),
        cmocka_unit_test(a_short_centred_caption_makes_no_second_column),
        cmocka_unit_test(a_scan_is_unread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
