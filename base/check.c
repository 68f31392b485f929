#include "base/check.h"

#include <string.h>

const char *const pap_grades[] = {"pass", "note", "unproven", "fail", NULL};

void pap_check_say(pap_check *check, pap_grade grade, const char *format, ...)
{
    pap_buffer line = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&line, format, args);
    va_end(args);
    /* Users' text must not start a line of its own, where it would pass for pap's. */
    for (size_t i = 0; i < line.size; i++)
        if (line.data[i] == '\n')
            line.data[i] = ' ';
    pap_buffer_puts(&line, "\n");

    const size_t at = check->ends[grade], after = check->detail.size - at;
    pap_buffer_grow(&check->detail, line.size);
    memmove(check->detail.data + at + line.size, check->detail.data + at, after);
    memcpy(check->detail.data + at, pap_buffer_text(&line), line.size);
    for (size_t lighter = 0; lighter <= (size_t)grade; lighter++)
        check->ends[lighter] += line.size;
    if (grade > check->grade)
        check->grade = grade;
    pap_buffer_free(&line);
}

json_t *pap_checks_json(const pap_check *checks, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        pap_buffer text = {0};
        if (checks[i].detail.size)
            pap_buffer_add(&text, checks[i].detail.data, checks[i].detail.size - 1);
        json_array_append_new(list, json_pack("{ssssso}", "id", checks[i].id, "status",
                                              pap_grades[checks[i].grade], "detail",
                                              pap_json_string(pap_buffer_text(&text))));
        pap_buffer_free(&text);
    }
    return list;
}

pap_status pap_checks_status(const pap_check *checks, size_t count)
{
    pap_status status = PAP_OK;
    for (size_t i = 0; i < count; i++) {
        if (checks[i].grade == PAP_CHECK_FAIL)
            return PAP_REFUTED;
        if (checks[i].grade == PAP_CHECK_UNPROVEN)
            status = PAP_UNPROVEN;
    }
    return status;
}
