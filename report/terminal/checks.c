#include "report/terminal/checks.h"

#include <string.h>

#include "report/terminal/print.h"

void pap_checks_print(const pap_check *checks, size_t count)
{
    static const pap_tone tones[] = {[PAP_CHECK_PASS] = PAP_TONE_GOOD,
                                     [PAP_CHECK_NOTE] = PAP_TONE_BOLD,
                                     [PAP_CHECK_UNPROVEN] = PAP_TONE_WARY,
                                     [PAP_CHECK_FAIL] = PAP_TONE_BAD};
    pap_arena arena = {0};
    for (const pap_check *check = checks; check < checks + count; check++) {
        const char *grade = pap_arena_printf(&arena, "  %-9s", pap_grades[check->grade]);
        pap_print_toned(tones[check->grade], grade);
        pap_print_folded_after(strlen(grade), pap_arena_printf(&arena, "%-11s", check->id),
                               pap_buffer_text(&check->detail));
    }
    pap_arena_free(&arena);
}
