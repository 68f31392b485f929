#include <math.h>
#include <string.h>

#include "report/html/svg.h"
#include "report/plot/scale.h"
#include "tests/support/support.h"

static const char *finished(pap_html *html)
{
    const char *text = pap_arena_printf(&test_arena, "%s", pap_buffer_text(&html->out));
    pap_buffer_free(&html->out);
    return text;
}

static void text_and_attributes_are_escaped(void **state)
{
    (void)state;
    pap_html html = {0};
    pap_html_open(&html, "b", NULL);
    pap_html_attribute(&html, "title", "%s", "\"'>");
    pap_html_text(&html, "%s", "<&é\x1b\xC0\xBC");
    pap_html_close(&html);
    assert_string_equal(finished(&html), "<b title=\"&quot;&#39;&gt;\">&lt;&amp;é\uFFFD\uFFFD</b>");
}

static void only_ordinary_addresses_become_links(void **state)
{
    (void)state;
    const char *addresses[] = {"/study/1",     "javascript:x", "//elsewhere",
                               "/\\elsewhere", "/\t/x",        ""};
    for (size_t i = 0; i < PAP_COUNT(addresses); i++) {
        pap_html html = {0};
        pap_html_link(&html, addresses[i], "x");
        assert_string_equal(finished(&html), i ? "<span>x</span>" : "<a href=\"/study/1\">x</a>");
    }
}

static void counts_have_whole_ticks(void **state)
{
    (void)state;
    pap_plot plot = {.x = {.min = -0.5, .max = 2.5}};
    assert_int_equal(pap_scale_fit(&plot, false, 6).ticks, 7);
    plot.x.whole = true;
    const pap_scale scale = pap_scale_fit(&plot, false, 6);
    assert_int_equal(scale.ticks, 3);
    assert_string_equal(pap_scale_label(&scale, 2).text, "2");
}

static void any_values_give_finite_coordinates(void **state)
{
    (void)state;
    const double values[] = {0, 1, -1e308, 1e308, 1e-320, INFINITY, NAN};
    const size_t count = PAP_COUNT(values);
    for (size_t pair = 0; pair < count * count; pair++)
        for (pap_mark mark = 0; mark <= PAP_MARK_HORIZONTALS; mark++) {
            const double ends[] = {values[pair / count], values[pair % count]};
            const pap_plot_series series = {mark, "name", 2, ends, ends, ends, .y_end = ends};
            const pap_plot plot = {.x.log = mark % 2 == pair % 2, .series = &series, .count = 1};
            pap_html html = {0};
            pap_svg_inline(&html, pap_plot_draw(&test_arena, &plot, PAP_WIDE_DRAWING), "Plot");
            const char *svg = finished(&html);
            assert_null(strstr(svg, "nan"));
            assert_null(strstr(svg, "inf"));
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_and_attributes_are_escaped),
                                       cmocka_unit_test(only_ordinary_addresses_become_links),
                                       cmocka_unit_test(counts_have_whole_ticks),
                                       cmocka_unit_test(any_values_give_finite_coordinates)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
