#include "report/verdict/checks.h"

#include <string.h>

pap_shade pap_grade_shade(pap_grade grade)
{
    static const pap_shade shades[] = {[PAP_CHECK_PASS] = PAP_SHADE_GOOD,
                                       [PAP_CHECK_NOTE] = PAP_SHADE_MARK,
                                       [PAP_CHECK_UNPROVEN] = PAP_SHADE_WARY,
                                       [PAP_CHECK_FAIL] = PAP_SHADE_BAD};
    return shades[grade];
}

void pap_check_describe(const pap_check *check, const char *title, pap_grade worst,
                        pap_document *document)
{
    pap_element *heading = pap_document_add(document, PAP_SUBSECTION, "%s", title);
    heading->anchor = pap_arena_printf(&document->arena, "check-%s", check->id);
    heading->badge =
        pap_arena_printf(&document->arena, "%s: %s", check->id, pap_grades[check->grade]);
    heading->shade = pap_grade_shade(check->grade);
    const char *line =
        pap_buffer_text(&check->detail) + (worst < PAP_CHECK_FAIL ? check->ends[worst + 1] : 0);
    for (size_t length; *line; line += length + (line[length] != '\0')) {
        length = strcspn(line, "\n");
        pap_document_add(document, PAP_ITEM, "%.*s", (int)length, line);
    }
}
