#include "registry/study/statement.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"

const char *const pap_kinds[] = {"plan",    "amendment",   "roster",  "data",       "result",
                                 "release", "predictions", "publish", "withdrawal", "cosign",
                                 "rotate",  "revoke",      NULL};
const char *const pap_holdings[] = {"plan",   "document", "result",      "manifest", "folds",
                                    "roster", "units",    "predictions", NULL};

enum { FORMAT = 1, MAX_NAME_BYTES = 200, MAX_DATASETS = 100, MAX_FOLDS = 1000000 };

#define KIND(name) (1u << PAP_KIND_##name)
#define HOLDS(name) (1u << PAP_HOLDS_##name)
#define VERSIONS (KIND(PLAN) | KIND(AMENDMENT))
#define ALL (2 * KIND(REVOKE) - 1)
#define LATER (ALL & ~(KIND(PLAN) | KIND(ROTATE) | KIND(REVOKE)))
#define ON_DATA (KIND(RESULT) | KIND(RELEASE) | KIND(PREDICTIONS))
#define REASONED (KIND(AMENDMENT) | KIND(WITHDRAWAL))
#define WITH_ONE_FILE (VERSIONS | KIND(ROSTER) | KIND(DATA) | KIND(RESULT) | KIND(PREDICTIONS))

typedef enum { TEXT, DIGEST, KEY, KEYS, NAMES, COUNT, FLAG, FILES } field_type;

/* A field whose value is zero or empty is left out of the text. */
typedef struct {
    const char *name;
    size_t offset;
    field_type type;
    unsigned allowed, required; /* sets of kinds */
    size_t limit;               /* on its bytes, items or value */
} field;

#define AT(member) #member, offsetof(pap_statement, member)
static const field fields[] = {
    {AT(origin), TEXT, ALL, ALL, MAX_NAME_BYTES},
    {AT(study), DIGEST, LATER, LATER, 0},
    {AT(previous), DIGEST, LATER, LATER, 0},
    {AT(key), KEY, ALL, ALL, 0},
    {AT(files), FILES, WITH_ONE_FILE | KIND(PUBLISH), WITH_ONE_FILE | KIND(PUBLISH),
     PAP_MAX_STATEMENT_FILES},
    {AT(authors), KEYS, VERSIONS, 0, PAP_MAX_PEOPLE},
    {AT(analysts), KEYS, VERSIONS, 0, PAP_MAX_PEOPLE},
    {AT(custodian), KEYS, VERSIONS, 0, 1},
    {AT(datasets), NAMES, VERSIONS, 0, MAX_DATASETS},
    {AT(folds), COUNT, VERSIONS, 0, MAX_FOLDS},
    {AT(until), TEXT, KIND(PLAN), 0, MAX_NAME_BYTES},
    {AT(dataset), TEXT, KIND(DATA), 0, MAX_NAME_BYTES},
    {AT(sealed), FLAG, KIND(DATA), 0, 0},
    {AT(fingerprints), NAMES, KIND(ROSTER) | KIND(DATA), 0, PAP_MAX_FINGERPRINTS},
    {AT(data), DIGEST, ON_DATA, ON_DATA, 0},
    {AT(recipient), KEY, KIND(RELEASE) | KIND(ROTATE), KIND(RELEASE) | KIND(ROTATE), 0},
    {AT(fold), COUNT, KIND(RELEASE) | KIND(PREDICTIONS), KIND(PREDICTIONS), MAX_FOLDS},
    {AT(consent), TEXT, KIND(ROTATE), KIND(ROTATE), 2 * MAX_NAME_BYTES},
    {AT(reason), TEXT, REASONED | KIND(DATA) | KIND(REVOKE), REASONED, PAP_MAX_REASON_BYTES}};

/* Sets of holdings: those that a kind has exactly once, and those that it may have besides. */
static const struct {
    unsigned once, besides;
} file_rules[PAP_KIND_REVOKE + 1] = {
    [PAP_KIND_PLAN] = {HOLDS(PLAN), HOLDS(DOCUMENT) | HOLDS(FOLDS)},
    [PAP_KIND_AMENDMENT] = {HOLDS(PLAN), HOLDS(DOCUMENT) | HOLDS(FOLDS)},
    [PAP_KIND_ROSTER] = {HOLDS(ROSTER), 0},
    [PAP_KIND_DATA] = {HOLDS(MANIFEST), HOLDS(UNITS)},
    [PAP_KIND_RESULT] = {HOLDS(RESULT), 0},
    [PAP_KIND_PREDICTIONS] = {HOLDS(PREDICTIONS), 0},
    [PAP_KIND_PUBLISH] = {0, HOLDS(PLAN) | HOLDS(DOCUMENT) | HOLDS(RESULT)}};

static bool is_zero(const void *bytes)
{
    static const pap_digest zero;
    return memcmp(bytes, &zero, sizeof zero) == 0;
}

static json_t *key_json(const pap_public_key *key)
{
    return json_string(pap_public_key_text(key).text);
}

static json_t *list_json(const pap_statement *statement, const field *of, const void *member)
{
    json_t *list = json_array();
    const pap_key_list *keys = member;
    const pap_names *names = member;
    for (size_t i = 0; of->type == KEYS && i < keys->count; i++)
        json_array_append_new(list, key_json(&keys->items[i]));
    for (size_t i = 0; of->type == NAMES && i < names->count; i++)
        json_array_append_new(list, pap_json_string(names->items[i]));
    for (size_t i = 0; of->type == FILES && i < statement->file_count; i++) {
        const pap_file_ref *file = &statement->files[i];
        json_array_append_new(list,
                              json_pack("{sssssb}", "holds", pap_holdings[file->holds], "sha256",
                                        pap_digest_hex(&file->hash).text, "salted", file->salted));
    }
    if (json_array_size(list))
        return list;
    json_decref(list);
    return NULL;
}

static json_t *field_json(const pap_statement *statement, const field *of)
{
    const void *member = (const char *)statement + of->offset;
    switch (of->type) {
    case TEXT:
        return *(const char *const *)member ? pap_json_string(*(const char *const *)member) : NULL;
    case DIGEST:
        return is_zero(member) ? NULL : json_string(pap_digest_hex(member).text);
    case KEY:
        return is_zero(((const pap_public_key *)member)->point) ? NULL : key_json(member);
    case COUNT:
        return *(const size_t *)member ? json_integer((json_int_t) * (const size_t *)member) : NULL;
    case FLAG:
        return *(const bool *)member ? json_true() : NULL;
    default:
        return list_json(statement, of, member);
    }
}

void pap_statement_write(const pap_statement *statement, pap_buffer *out)
{
    json_t *object = json_pack("{siss}", "pap", FORMAT, "kind", pap_kinds[statement->kind]);
    for (size_t i = 0; i < PAP_COUNT(fields); i++) {
        json_t *value = field_json(statement, &fields[i]);
        if (value)
            json_object_set_new(object, fields[i].name, value);
    }
    pap_json_write(object, PAP_JSON_COMPACT, out);
    json_decref(object);
}

/* The position of the member's text in a list that ends with NULL, or -1. */
static int choice(const json_t *object, const char *key, const char *const *names)
{
    const char *text = pap_json_text(object, key);
    for (int i = 0; text && names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    return -1;
}

static bool read_text(pap_arena *arena, const json_t *value, size_t limit, const char **out)
{
    const char *text = json_string_value(value);
    const size_t length = json_string_length(value);
    if (!text || length > limit || strspn(text, " \t\r\n") == length)
        return false;
    *out = memcpy(pap_arena_alloc(arena, length + 1, 1), text, length);
    return true;
}

static bool read_file(const json_t *value, pap_file_ref *out)
{
    const int holds = choice(value, "holds", pap_holdings);
    out->holds = (pap_holding)holds;
    out->salted = pap_json_flag(value, "salted");
    return holds >= 0 && json_object_size(value) == 3 &&
           json_is_boolean(json_object_get(value, "salted")) &&
           pap_digest_parse(pap_json_text(value, "sha256"), &out->hash);
}

static bool read_list(pap_arena *arena, const json_t *list, const field *of, void *member,
                      pap_statement *out)
{
    const size_t count = json_array_size(list);
    pap_key_list *keys = member;
    pap_names *names = member;
    if (!count || count > of->limit)
        return false;
    if (of->type == KEYS)
        *keys = (pap_key_list){PAP_NEW(arena, pap_public_key, count), count};
    else if (of->type == NAMES)
        *names = (pap_names){PAP_NEW(arena, const char *, count), count, count};
    else
        out->files = PAP_NEW(arena, pap_file_ref, out->file_count = count);

    bool valid = true;
    for (size_t i = 0; i < count && valid; i++) {
        const json_t *item = json_array_get(list, i);
        valid = of->type == KEYS    ? pap_public_key_parse(json_string_value(item), &keys->items[i])
                : of->type == NAMES ? read_text(arena, item, MAX_NAME_BYTES, &names->items[i])
                                    : read_file(item, &out->files[i]);
    }
    return valid;
}

static bool read_field(pap_arena *arena, const json_t *value, const field *of, pap_statement *out)
{
    void *member = (char *)out + of->offset;
    switch (of->type) {
    case TEXT:
        return read_text(arena, value, of->limit, member);
    case DIGEST:
        return pap_digest_parse(json_string_value(value), member) && !is_zero(member);
    case KEY:
        return pap_public_key_parse(json_string_value(value), member);
    case COUNT:
        *(size_t *)member = (size_t)json_integer_value(value);
        return json_integer_value(value) > 0 && json_integer_value(value) <= (json_int_t)of->limit;
    case FLAG:
        return *(bool *)member = json_is_true(value);
    default:
        return read_list(arena, value, of, member, out);
    }
}

static pap_status bad_field(const field *of, pap_error *err)
{
    if (of->type == TEXT)
        return pap_fail(err, PAP_EINPUT, "the %s must be text of 1 to %zu bytes", of->name,
                        of->limit);
    if (of->limit)
        return pap_fail(err, PAP_EINPUT,
                        "the statement's `%s` is malformed, or past the limit of %zu", of->name,
                        of->limit);
    return pap_fail(err, PAP_EINPUT, "the statement's `%s` is malformed", of->name);
}

static pap_status read_fields(pap_arena *arena, const json_t *object, pap_statement *out,
                              pap_error *err)
{
    const int kind = choice(object, "kind", pap_kinds);
    if (pap_json_count(object, "pap") != FORMAT || kind < 0)
        return pap_fail(err, PAP_EINPUT,
                        "the statement is of a format or kind that this release of pap lacks");
    *out = (pap_statement){.kind = (pap_kind)kind};
    size_t known = 2;
    for (const field *of = fields; of < fields + PAP_COUNT(fields); of++) {
        const json_t *value = of->allowed >> kind & 1 ? json_object_get(object, of->name) : NULL;
        if (!value && of->required >> kind & 1)
            return pap_fail(err, PAP_EINPUT, "a statement of kind %s needs its `%s`",
                            pap_kinds[kind], of->name);
        if (value && !read_field(arena, value, of, out))
            return bad_field(of, err);
        known += value != NULL;
    }
    if (known != json_object_size(object))
        return pap_fail(err, PAP_EINPUT, "the statement has a key that the kind %s lacks",
                        pap_kinds[kind]);
    return PAP_OK;
}

static bool has_fitting_files(const pap_statement *statement)
{
    const unsigned once = file_rules[statement->kind].once;
    const pap_file_ref *plan = pap_statement_file(statement, PAP_HOLDS_PLAN);
    const bool open = pap_kind_is_version(statement->kind) && plan && !plan->salted;
    unsigned seen = 0;
    for (size_t i = 0; i < statement->file_count; i++) {
        const pap_file_ref *file = &statement->files[i];
        const unsigned bit = 1u << file->holds;
        if (!(bit & (file_rules[statement->kind].besides | (once & ~seen))) ||
            !(file->salted || (open && bit & (HOLDS(PLAN) | HOLDS(DOCUMENT)))))
            return false;
        seen |= bit;
    }
    return (seen & once) == once;
}

static pap_status check_whole(const pap_statement *statement, pap_error *err)
{
    if (!has_fitting_files(statement))
        return pap_fail(err, PAP_EINPUT,
                        "the files do not fit a statement of kind %s, or a private one lacks salt",
                        pap_kinds[statement->kind]);
    if (statement->until && !pap_is_date(statement->until))
        return pap_fail(err, PAP_EINPUT, "the end of an embargo must be a date such as 2030-12-31");
    if (statement->until && !pap_statement_file(statement, PAP_HOLDS_PLAN)->salted)
        return pap_fail(err, PAP_EINPUT, "only an embargo has an end. Add --embargo");
    return PAP_OK;
}

pap_status pap_statement_parse(pap_arena *arena, const char *text, pap_statement *out,
                               pap_error *err)
{
    const size_t size = strlen(text);
    if (size > PAP_MAX_STATEMENT_BYTES)
        return pap_fail(err, PAP_EINPUT,
                        "the statement is past the limit of %d bytes. Shorten its reason, or name "
                        "fewer people or files",
                        PAP_MAX_STATEMENT_BYTES);
    json_t *object;
    pap_status status = pap_json_parse(text, size, "the statement", &object, err);
    if (status != PAP_OK)
        return status;
    status = read_fields(arena, object, out, err);
    json_decref(object);
    return status == PAP_OK ? check_whole(out, err) : status;
}

const pap_file_ref *pap_statement_file(const pap_statement *statement, pap_holding holds)
{
    for (size_t i = 0; i < statement->file_count; i++)
        if (statement->files[i].holds == holds)
            return &statement->files[i];
    return NULL;
}

bool pap_statement_shows(const pap_statement *statement, const pap_file_ref *file)
{
    return !file->salted || statement->kind == PAP_KIND_PUBLISH;
}

bool pap_kind_is_of_key(pap_kind kind)
{
    return kind == PAP_KIND_ROTATE || kind == PAP_KIND_REVOKE;
}

bool pap_kind_is_version(pap_kind kind)
{
    return kind == PAP_KIND_PLAN || kind == PAP_KIND_AMENDMENT;
}

bool pap_is_date(const char *text)
{
    static const char shape[] = "0000-00-00";
    static const long days[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (size_t i = 0; i < sizeof shape; i++)
        if (shape[i] == '0' ? text[i] < '0' || text[i] > '9' : text[i] != shape[i])
            return false;
    const long year = strtol(text, NULL, 10), month = strtol(text + 5, NULL, 10),
               day = strtol(text + 8, NULL, 10);
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] - (month == 2 && !leap);
}
