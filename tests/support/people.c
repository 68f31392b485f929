#include "tests/support/people.h"

#include <stdio.h>
#include <string.h>

static const char *registrar;

int enter_registry(void **state)
{
    enter_scratch(state);
    new_person("ann");
    registrar = text_at(answer(0, ANN "init"), "verifier_key");
    return 0;
}

const char *new_person(const char *name)
{
    return text_at(answer(0, AS("%s") "keygen --no-password", name), "public_key");
}

void write_study_plan(const char *path, const char *changes, ...)
{
    pap_buffer text = {0};
    va_list args;
    va_start(args, changes);
    pap_buffer_vprintf(&text, changes, args);
    va_end(args);
    json_t *plan =
        json_of("{'pap': 1, 'title': 'A trial', 'design': {'type': 'complete', 'p': 0.5},"
                " 'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x']},"
                " 'hypotheses': [{'id': 'y', 'outcome': 'y',"
                "                 'estimator': {'learner': 'ols'}}]}");
    json_object_update(plan, json_of("{%s}", pap_buffer_text(&text)));
    pap_buffer_free(&text);
    write_json(path, plan);
}

const char *commit_study(const char *flags)
{
    return text_at(answer(0, ANN "commit plan.json %s", flags), "study");
}

/* The field of a line of plain CSV, or NULL past its end. */
static const char *field(const char *line, size_t index)
{
    for (; index; index--) {
        line += strcspn(line, ",\r\n");
        if (*line++ != ',')
            return NULL;
    }
    return pap_arena_printf(&test_arena, "%.*s", (int)strcspn(line, ",\r\n"), line);
}

static const char *next_line(const char *line)
{
    line = strchr(line, '\n');
    return line && line[1] ? line + 1 : NULL;
}

static size_t position(const char *header, const char *column)
{
    size_t index = 0;
    while (field(header, index) && strcmp(field(header, index), column) != 0)
        index++;
    assert_non_null(field(header, index));
    return index;
}

static const char *look_up(const char *text, const char *key, const char *column)
{
    const char *line = strstr(text, pap_arena_printf(&test_arena, "\n%s,", key));
    return line ? field(line + 1, position(text, column)) : NULL;
}

const char *cell_of(const char *path, const char *key, const char *column)
{
    return look_up(read_text(path), key, column);
}

size_t count_of(const char *path, const char *column, const char *label)
{
    const char *text = read_text(path);
    const size_t index = position(text, column);
    size_t count = 0;
    for (const char *line = next_line(text); line; line = next_line(line))
        count += strcmp(field(line, index), label) == 0;
    return count;
}

void write_units(const char *path, size_t count, const char *draw)
{
    const char *drawn = draw ? read_text(draw) : NULL;
    pap_buffer text = {0};
    pap_buffer_puts(&text, "id,village,site,x,d,y,z\n");
    for (size_t id = 1; id <= count; id++) {
        const size_t village = (id + 3) / 4;
        const char *arm = village % 2 ? "1" : "0";
        if (drawn)
            arm = look_up(drawn,
                          strncmp(drawn, "id,", 3) == 0
                              ? pap_arena_printf(&test_arena, "%zu", id)
                              : pap_arena_printf(&test_arena, "v%zu", village),
                          "d");
        const double x = (double)(id * 37 % 101) / 10, noise = (double)(id * id * 13 % 29) / 29;
        const bool treated = arm && strcmp(arm, "0") != 0 && strcmp(arm, "none") != 0;
        pap_buffer_printf(&text, "%zu,v%zu,s%zu,%g,%s,%g,%g\n", id, village, (village + 5) / 6, x,
                          arm ? arm : "0", 2 * x + 3 * treated + noise, x - 2 * treated + noise);
    }
    write_text(path, text.data);
    pap_buffer_free(&text);
}

void write_roster(const char *path, size_t count)
{
    write_units(path, count, NULL);
    shell("cut -d, -f1-4 %s >cut.csv && mv cut.csv %s", path, path);
}

size_t logged_entries(void)
{
    return (size_t)number_at(answer(0, AS("editor") "audit"), "entries");
}

json_t *verdict_of(int status, const char *who, const char *study, const char *flags)
{
    answer(0, AS("%s") "export %s -o bundle.json", who, study);
    return answer(status, "PAP_HOME=editor pap verify bundle.json --trust '%s' %s", registrar,
                  flags);
}

const char *check_of(const json_t *verdict, const char *id)
{
    const json_t *check;
    size_t index;
    json_array_foreach (json_object_get(verdict, "checks"), index, check)
        if (pap_json_is(check, "id", id))
            return text_at(check, "status");
    return "absent";
}
