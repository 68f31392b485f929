#include "api/command.h"
#include "base/file.h"
#include "base/json.h"
#include "data/read/read.h"
#include "report/terminal/print.h"
#include "schema/yaml.h"
#include "study/starter/commented.h"
#include "study/starter/starter.h"

static void print_names(pap_arena *arena, const char *lead, pap_names names)
{
    enum { SHOWN = 40 };
    const size_t more = names.count > SHOWN ? names.count - SHOWN : 0;
    names.count -= more;
    if (names.count)
        pap_print_folded(lead, "%s%s", pap_names_join(arena, &names),
                         more ? pap_arena_printf(arena, " and %zu more", more) : "");
}

static void print_guess(pap_arena *arena, const pap_table *table, const pap_guess *guess)
{
    pap_print("Guessed from %zu rows of %s:\n", table->rows, table->source);
    pap_print_folded("  id          ", "%s",
                     guess->id ? guess->id->name
                               : "none found, so " PAP_ROW_NUMBER ", the row's number. A column of "
                                 "ids is safer: later files must otherwise keep this order");
    if (guess->treatment)
        pap_print_folded("  treatment   ", "%s, with \"%s\" as the control", guess->treatment->name,
                         guess->arms.items[0]);
    else
        pap_print("  treatment   none found: name the column that will hold it\n");
    if (guess->block)
        pap_print("  block       %s\n", guess->block->name);
    if (guess->cluster)
        pap_print("  cluster     %s\n", guess->cluster->name);
    if (!guess->outcomes.count)
        pap_print("  outcomes    none found: name the columns that will hold them\n");
    print_names(arena, "  outcomes    ", guess->outcomes);
    print_names(arena, "  covariates  ", guess->covariates);
    print_names(arena, "  categorical ", guess->categorical);
    print_names(arena, "  missing     ", guess->missing);
    print_names(arena, "  left out    ", guess->unused);
    pap_print("\n");
    pap_print_folded("", "Check each guess, and the design. Remove any covariate that was measured "
                         "after treatment: it would bias the estimate.");
    pap_print_folded("",
                     "design.units, the planned number of units, is this file's %zu. Change it if "
                     "the file is a pilot.",
                     table->rows);
}

static pap_status save(const char *path, json_t *plan, pap_error *err)
{
    if (!pap_path_is_yaml(path))
        return pap_json_save(path, plan, PAP_JSON_INDENTED, PAP_FILE_NEW, err);
    pap_buffer text = {0};
    pap_starter_write_yaml(plan, &text);
    return pap_file_write_buffer(path, &text, PAP_FILE_NEW, err);
}

static json_t *names_of(const pap_table *table)
{
    json_t *names = json_array();
    for (size_t i = 0; table && i < table->column_count; i++)
        json_array_append_new(names, pap_json_string(table->columns[i].name));
    return names;
}

static pap_status run(pap_call *call, pap_error *err)
{
    const char *path = call->operands.items[0], *from = pap_call_text(call, "from");
    const pap_file_options file = {.sheet = pap_call_text(call, "sheet"),
                                   .encoding = pap_call_text(call, "encoding")};
    if (!from && (file.sheet || file.encoding))
        return pap_fail(err, PAP_EINPUT,
                        "--sheet and --encoding describe the file of --from. Give that too");
    const pap_table_request request = {.lenient = true, .file = file, .pool = call->pool};
    pap_table *table = NULL;
    pap_status status = from ? pap_table_read(from, &request, &table, err) : PAP_OK;
    if (status != PAP_OK)
        return status;
    const pap_guess guess = table ? pap_guess_roles(&call->arena, table) : (pap_guess){0};
    json_t *plan = pap_starter_plan(&guess, table ? table->rows : 0, &file);
    status = table && !table->rows
                 ? pap_fail(err, PAP_EINPUT, "%s has no rows below its header", from)
                 : save(path, plan, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, json_pack("{so sO so}", "file", pap_json_string(path), "plan", plan,
                                        "columns", names_of(table)));
    } else if (status == PAP_OK) {
        pap_print("Wrote %s.\n", path);
        if (table)
            print_guess(&call->arena, table, &guess);
        pap_print_next("edit it, then pap check %s%s%s", path, guess.treatment ? " --data " : "",
                       guess.treatment ? from : "");
    }
    json_decref(plan);
    pap_table_free(table);
    return status;
}

static const pap_flag flags[] = {
    {"from", "DATA", .help = "take the columns from a baseline or pilot file"},
    PAP_FLAGS_OF_FILE,
    {0}};

const pap_command pap_command_new = {
    .name = "new",
    .operands = "PLAN",
    .summary = "Write a starter plan",
    .about = "With --from, it guesses the id, treatment, blocks, clusters, outcomes and covariates "
             "from the columns' names and values. A name that ends in .yaml gives YAML, with "
             "comments. It never overwrites a file.",
    .example = "pap new plan.json --from baseline.dta\n"
               "pap new plan.yaml",
    .audience = PAP_FOR_PLANNING,
    .flags = flags,
    .run = run};
