#include <string.h>

#include "api/session.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

enum { SHOWN = 50, TITLE_BYTES = 50, AUTHORS_BYTES = 20 };

/* One line of at most `limit` bytes, cut between characters. */
static void add_cut(pap_grid *grid, const char *text, size_t limit)
{
    size_t size = strcspn(text, "\r\n");
    for (size = size < limit ? size : limit; size && (text[size] & 0xC0) == 0x80;)
        size--;
    pap_grid_cell(grid, "%.*s%s", (int)size, text, text[size] ? "…" : "");
}

static const char *text_or(const json_t *study, const char *key, const char *otherwise)
{
    const char *text = pap_json_text(study, key);
    return text ? text : otherwise;
}

static void print(const json_t *studies, const char *words, size_t before)
{
    if (!json_array_size(studies)) {
        pap_print(*words ? "No public plan has all of those words.\n" : "There are no studies.\n");
        pap_print_next(*words ? "pap list, with fewer words" : "pap commit plan.json");
        return;
    }
    pap_grid grid = {.align = "lllll"};
    pap_grid_cells(&grid, "Study", "Committed", "Stage", "Title", "Authors", NULL);
    for (size_t i = 0; i < json_array_size(studies); i++) {
        const json_t *study = json_array_get(studies, i);
        const char *until = pap_json_text(study, "until");
        pap_grid_cell(&grid, "%.12s", text_or(study, "study", ""));
        pap_grid_cell(&grid, "%.10s", text_or(study, "time", ""));
        pap_grid_cell(&grid, "%s", text_or(study, "stage", ""));
        if (pap_json_flag(study, "embargoed"))
            pap_grid_cell(&grid, "(under embargo%s%s)", until ? " until " : "", until ? until : "");
        else
            add_cut(&grid, text_or(study, "title", ""), TITLE_BYTES);
        add_cut(&grid, text_or(study, "authors", ""), AUTHORS_BYTES);
    }
    pap_grid_print(&grid);
    if (before)
        pap_print("\nThere are older ones: add --before %zu.\n", before);
    pap_print_next("pap show %.8s", text_or(json_array_get(studies, 0), "study", ""));
}

/* Gathers pages until there are `limit` studies. `*before` ends as 0 if there are no more. */
static pap_status gather(pap_client *client, const char *words, size_t limit, size_t *before,
                         json_t *studies, pap_error *err)
{
    for (bool full = true; full;) {
        const size_t left = limit + 1 - json_array_size(studies),
                     wanted = left < PAP_MAX_LISTED ? left : PAP_MAX_LISTED;
        json_t *page;
        const pap_status status = pap_client_search(client, words, *before, wanted, &page, err);
        if (status != PAP_OK)
            return status;
        json_array_extend(studies, page);
        full = json_array_size(page) == wanted;
        json_decref(page);
        const bool more = json_array_size(studies) > limit;
        while (json_array_size(studies) > limit)
            json_array_remove(studies, limit);
        *before = pap_json_count(json_array_get(studies, json_array_size(studies) - 1), "index");
        if (more || !*before)
            return PAP_OK;
    }
    *before = 0;
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    size_t limit = call->json ? PAP_MAX_LISTED : SHOWN, before = 0;
    pap_buffer words = {0};
    for (size_t i = 0; i < call->operands.count; i++)
        pap_buffer_item(&words, " ", "%s", call->operands.items[i]);
    json_t *studies = json_array();
    pap_status status = pap_call_count(call, "limit", 1, 1000000, &limit, err);
    if (status == PAP_OK)
        status = pap_call_count(call, "before", 1, SIZE_MAX, &before, err);
    if (status == PAP_OK)
        status = pap_session_client(&session, err);
    if (status == PAP_OK)
        status = gather(session.client, pap_buffer_text(&words), limit, &before, studies, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, json_pack("{sOso}", "studies", studies, "before",
                                        before ? json_integer((json_int_t)before) : json_null()));
    else if (status == PAP_OK)
        print(studies, pap_buffer_text(&words), before);
    json_decref(studies);
    pap_buffer_free(&words);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_list = {
    .name = "list",
    .operands = "[WORDS...]",
    .summary = "List studies, or search their titles and descriptions",
    .about = "Newest first. A study must have all the words, in any case or form: \"transfer\" "
             "finds \"Transfers\". A plan under embargo has no words until it is published.",
    .example = "pap list\npap list cash transfers kenya",
    .audience = PAP_FOR_STUDIES,
    .flags =
        (const pap_flag[]){
            {.name = "limit",
             .value = "N",
             .help = "show N at most (default: 50, or 1000 with --json)"},
            {.name = "before", .value = "INDEX", .help = "go on where an earlier list stopped"},
            {0}},
    .run = run};
