#include "study/plan/plan_files.h"

#include <string.h>

#include "mechanism/plan/resolver.h"

static pap_status parse_keys(pap_arena *arena, const pap_plan *plan, const char *role,
                             const pap_names *texts, pap_key_list *out, pap_error *err)
{
    *out = (pap_key_list){PAP_NEW(arena, pap_public_key, texts->count), texts->count};
    if (texts->count > PAP_MAX_PEOPLE)
        return pap_fail(err, PAP_EINPUT, "%s: people.%s is over the limit of %d keys", plan->source,
                        role, PAP_MAX_PEOPLE);
    for (size_t i = 0; i < texts->count; i++) {
        if (!pap_public_key_parse(texts->items[i], &out->items[i]))
            return pap_fail(err, PAP_EINPUT,
                            "%s: people.%s: \"%s\" is not a public key. Give the line that `pap "
                            "keygen` printed, which is the last of the .pub file",
                            plan->source, role, texts->items[i]);
        for (size_t j = 0; j < i; j++)
            if (pap_public_key_equal(&out->items[i], &out->items[j]))
                return pap_fail(err, PAP_EINPUT, "%s: people.%s has the key %s twice. Remove one",
                                plan->source, role, texts->items[i]);
    }
    return PAP_OK;
}

/* What the state machine must know of a plan. */
static pap_status describe(pap_arena *arena, const pap_plan *plan, pap_statement *out,
                           pap_error *err)
{
    pap_names custodian = {0};
    pap_names_add(arena, &custodian, plan->custodian);
    out->datasets = plan->datasets;
    out->folds = plan->analysts.count ? plan->folds.count : 0;
    if (parse_keys(arena, plan, "authors", &plan->authors, &out->authors, err) != PAP_OK ||
        parse_keys(arena, plan, "analysts", &plan->analysts, &out->analysts, err) != PAP_OK)
        return PAP_EINPUT;
    return parse_keys(arena, plan, "custodian", &custodian, &out->custodian, err);
}

pap_status pap_plan_check_people(const pap_plan *plan, pap_error *err)
{
    pap_arena arena = {0};
    const pap_status status = describe(&arena, plan, &(pap_statement){0}, err);
    pap_arena_free(&arena);
    return status;
}

static pap_holding holding_of(const pap_plan_file *file)
{
    return file->role == PAP_FILE_FOLDS ? PAP_HOLDS_FOLDS : PAP_HOLDS_DOCUMENT;
}

/* An earlier file with the same bytes, which the statement then names once. */
static const pap_plan_file *twin_of(const pap_plan *plan, const pap_plan_file *file)
{
    for (const pap_plan_file *other = plan->files; other < file; other++)
        if (other->bytes.size == file->bytes.size &&
            memcmp(pap_buffer_text(&other->bytes), pap_buffer_text(&file->bytes),
                   file->bytes.size) == 0)
            return other;
    return NULL;
}

static pap_status pin_files(pap_plan *plan, const pap_secret_key *key, bool embargo,
                            pap_draft *draft, pap_error *err)
{
    json_object_del(plan->json, "pinned");
    if (!plan->file_count)
        return PAP_OK;
    json_t *pinned = json_object();
    json_object_set_new(plan->json, "pinned", pinned);
    for (const pap_plan_file *file = plan->files; file < plan->files + plan->file_count; file++) {
        const pap_plan_file *twin = twin_of(plan, file);
        if (twin && holding_of(twin) != holding_of(file))
            return pap_fail(err, PAP_EINPUT,
                            "%s: \"%s\" and \"%s\" are the same, but a fold file lists units and "
                            "must stay private. Remove the other from the plan",
                            plan->source, twin->name, file->name);
        if (twin) {
            json_object_set(pinned, file->name, json_object_get(pinned, twin->name));
            continue;
        }
        const bool hidden = embargo || file->role == PAP_FILE_FOLDS;
        const pap_digest hash = pap_draft_add(draft, holding_of(file), hidden ? key : NULL,
                                              pap_buffer_text(&file->bytes), file->bytes.size);
        json_object_set_new(pinned, file->name, json_string(pap_digest_hex(&hash).text));
    }
    return PAP_OK;
}

pap_status pap_plan_draft(pap_plan *plan, const pap_secret_key *key, bool embargo, pap_draft *draft,
                          pap_error *err)
{
    if (describe(&draft->arena, plan, &draft->statement, err) != PAP_OK ||
        pin_files(plan, key, embargo, draft, err) != PAP_OK)
        return PAP_EINPUT;
    pap_buffer text = {0};
    pap_json_write(plan->json, PAP_JSON_SORTED, &text);
    const size_t size = text.size;
    pap_draft_add(draft, PAP_HOLDS_PLAN, embargo ? key : NULL, text.data, size);
    pap_buffer_free(&text);
    if (size > PAP_PLAN_MAX_BYTES)
        return pap_fail(err, PAP_EINPUT, "%s is over the limit of %d MB with its defaults",
                        plan->source, PAP_PLAN_MAX_BYTES >> 20);
    return PAP_OK;
}

static bool same_keys(const pap_key_list *a, const pap_key_list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = pap_public_key_equal(&a->items[i], &b->items[i]);
    return same;
}

static bool says_the_same(const pap_statement *a, const pap_statement *b)
{
    bool same = same_keys(&a->authors, &b->authors) && same_keys(&a->analysts, &b->analysts) &&
                same_keys(&a->custodian, &b->custodian) && a->folds == b->folds &&
                a->datasets.count == b->datasets.count;
    for (size_t i = 0; same && i < a->datasets.count; i++)
        same = strcmp(a->datasets.items[i], b->datasets.items[i]) == 0;
    return same;
}

static const pap_file_ref *pinned_file(const pap_plan *plan, const pap_statement *statement,
                                       const pap_plan_file *file)
{
    pap_digest hash;
    if (!pap_digest_parse(pap_json_text(json_object_get(plan->json, "pinned"), file->name), &hash))
        return NULL;
    for (size_t i = 0; i < statement->file_count; i++)
        if (statement->files[i].holds == holding_of(file) &&
            pap_digest_equal(&statement->files[i].hash, &hash))
            return &statement->files[i];
    return NULL;
}

static bool pins_its_files(pap_plan *plan, const pap_statement *statement)
{
    bool *named = PAP_NEW(&plan->arena, bool, statement->file_count);
    named[pap_statement_file(statement, PAP_HOLDS_PLAN) - statement->files] = true;
    for (size_t i = 0; i < plan->file_count; i++) {
        const pap_file_ref *file = pinned_file(plan, statement, &plan->files[i]);
        if (!file)
            return false;
        named[file - statement->files] = true;
    }
    return !memchr(named, false, statement->file_count) &&
           json_object_size(json_object_get(plan->json, "pinned")) == plan->file_count;
}

static pap_status check_logged(pap_plan *plan, const json_t *logged, const pap_statement *statement,
                               pap_error *err)
{
    pap_statement expected = {0};
    if (!json_equal(plan->json, logged))
        return pap_fail(err, PAP_EINPUT, "it leaves choices to defaults, which may change");
    if (describe(&plan->arena, plan, &expected, err) != PAP_OK)
        return PAP_EINPUT;
    if (!says_the_same(&expected, statement))
        return pap_fail(err, PAP_EINPUT, "its people, datasets or folds are not its statement's");
    if (!pins_its_files(plan, statement))
        return pap_fail(err, PAP_EINPUT, "the files that it pins are not its statement's");
    return PAP_OK;
}

pap_status pap_plan_unpack(const pap_statement *statement, const pap_files *files,
                           const char *source, pap_plan **out, pap_error *err)
{
    pap_content content;
    if (!pap_files_content(files, pap_statement_file(statement, PAP_HOLDS_PLAN), &content))
        return PAP_OK;
    if (content.size > PAP_PLAN_MAX_BYTES)
        return pap_fail(err, PAP_EINPUT, "it is over the limit of %d MB", PAP_PLAN_MAX_BYTES >> 20);
    json_t *json = NULL;
    pap_plan *plan = NULL;
    pap_status status = pap_json_parse(content.data, content.size, source, &json, err);
    if (status == PAP_OK)
        status = pap_plan_resolve_logged(json, source, &plan, err);
    if (status == PAP_OK)
        status = check_logged(plan, json, statement, err);
    json_decref(json);
    if (status == PAP_OK)
        *out = plan;
    else
        pap_plan_free(plan);
    return status;
}

void pap_plan_fill(pap_plan *plan, const pap_statement *statement, const pap_files *files)
{
    for (pap_plan_file *file = plan->files; file < plan->files + plan->file_count; file++) {
        pap_content content;
        if (!file->bytes.data &&
            pap_files_content(files, pinned_file(plan, statement, file), &content))
            pap_buffer_add(&file->bytes, content.data, content.size);
    }
}
