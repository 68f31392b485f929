/* Keeps a command from writing over what it reads, or over a file of another kind than it writes,
 * and from finding out late that it cannot write. */
#include <errno.h>
#include <string.h>

#include "api/command.h"
#include "base/file.h"
#include "base/platform/disk.h"

enum { HEAD_BYTES = 256 };

/* How a file that pap wrote is told by its head: it starts so, and has `holds` in it. */
static const struct {
    pap_output_kind kind;
    const char *starts, *holds;
} signs[] = {
    {PAP_WRITES_DOCUMENT, "", "written-by-pap"},
    {PAP_WRITES_DOCUMENT, "<!DOCTYPE html>\n", "content=\"default-src &#39;none&#39;; base-uri"},
    {PAP_WRITES_DOCUMENT, "<svg class=\"plot\"", ""},
    {PAP_WRITES_DOCUMENT, "id,status,estimate,se,", ""},
    {PAP_WRITES_DOCUMENT, "| hypothesis | estimate | se |", ""},
    {PAP_WRITES_DOCUMENT, "% Study ", "\\begin{tabular}"},
    {PAP_WRITES_DOCUMENT, "% Unregistered: ", "\\begin{tabular}"},
    {PAP_WRITES_BUNDLE, "{\"pap_bundle\":", ""},
    {PAP_WRITES_CLAIMS, "id,", ",exploratory,"},
    {PAP_WRITES_UNITS, "id,fold", ""},
    {PAP_WRITES_RELEASE, "pap encrypted ", ""},
    {PAP_WRITES_PREDICTIONS, "{\"pap_table\":", ""},
    {PAP_WRITES_VERDICTS, "row,bundle,verdict,", ""},
    {PAP_WRITES_CORRECTIONS, "name,estimate,se,median,low,high", ""},
    {PAP_WRITES_TEST, "{\"id\":\"optimal\",\"rule\":\"table\",", ""},
    {PAP_WRITES_SCHEMA, "{", "\"title\": \"A pre-analysis plan for pap\""}};

static bool starts(const pap_buffer *head, const char *text)
{
    return strncmp(pap_buffer_text(head), text, strlen(text)) == 0;
}

static bool is_of_kind(const pap_buffer *head, pap_output_kind kind)
{
    for (size_t i = 0; i < PAP_COUNT(signs); i++)
        if (signs[i].kind == kind && starts(head, signs[i].starts) &&
            memmem(head->data, head->size, signs[i].holds, strlen(signs[i].holds)))
            return true;
    return false;
}

static pap_status check_kind(const char *path, pap_output_kind kind, pap_error *err)
{
    pap_buffer head = {0};
    pap_status status = pap_output_head(path, HEAD_BYTES, &head, err);
    const char *precious = starts(&head, "untrusted comment:") ? "a key or a signature"
                           : starts(&head, "SQLite format 3")  ? "a registry or another database"
                                                               : NULL;
    if (status == PAP_OK && precious)
        status = pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "would_replace", .file = path),
                             "%s is %s, and is never written over. Choose another name for the "
                             "output",
                             path, precious);
    else if (status == PAP_OK && head.size && kind != PAP_WRITES_DATA && !is_of_kind(&head, kind))
        status = pap_output_refuse(path, err);
    pap_buffer_free(&head);
    return status;
}

static size_t mentions(const pap_names *paths, const char *path)
{
    const bool named_only = pap_file_is_lent(path) || !pap_file_exists(path);
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++) {
        const char *whole = paths->items[i], *equals = strchr(whole, '=');
        const char *file = equals ? equals + 1 : whole; /* of NAME=FILE */
        count += named_only ? strcmp(whole, path) == 0 || strcmp(file, path) == 0
                            : pap_disk_same(whole, path) || pap_disk_same(file, path);
    }
    return count;
}

static size_t mentions_by_flags(pap_call *call, const pap_flag *flags, const char *path)
{
    size_t count = 0;
    for (; flags && flags->name; flags++)
        if (flags->value) {
            const pap_names values = pap_call_texts(call, flags->name);
            count += mentions(&values, path);
        }
    return count;
}

/* SQLite keeps these beside a registry, and they may be empty or absent. */
static bool is_beside_a_registry(pap_arena *arena, const char *path)
{
    const char *dash = strrchr(path, '-');
    if (!dash || (strcmp(dash, "-wal") != 0 && strcmp(dash, "-shm") != 0 &&
                  strcmp(dash, "-lock") != 0 && strcmp(dash, "-journal") != 0))
        return false;
    return pap_file_exists(pap_arena_printf(arena, "%.*s", (int)(dash - path), path));
}

pap_status pap_call_check_path(pap_call *call, const char *path, pap_output_kind kind,
                               pap_error *err)
{
    if (pap_output_check_name(path, err) != PAP_OK)
        return PAP_EINPUT;
    const bool lent = pap_file_is_lent(path);
    const pap_path_kind found = lent ? PAP_PATH_FILE : pap_disk_look(path).kind;
    if (found == PAP_PATH_DEVICE)
        return pap_disk_writable(path) ? PAP_OK : pap_file_fail("write", path, err);
    if (found == PAP_PATH_FOLDER) {
        errno = EISDIR;
        return pap_file_fail("write", path, err);
    }
    if (mentions(&call->operands, path) + mentions_by_flags(call, call->command->flags, path) +
            mentions_by_flags(call, pap_common_flags, path) >
        1)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "would_replace", .file = path),
                           "%s is named twice, and writing it would lose the other. Choose another "
                           "name for the output",
                           path);
    if (is_beside_a_registry(&call->arena, path))
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.code = "would_replace", .file = path),
                           "%s is part of a registry. Choose another name for the output", path);
    if (!lent && !pap_disk_writable(pap_path_beside(&call->arena, path, ".")))
        return pap_file_fail("write", path, err);
    return check_kind(path, kind, err);
}

pap_status pap_call_check_output(pap_call *call, const char *flag, pap_error *err)
{
    const pap_names paths = pap_call_texts(call, flag);
    const pap_flag *row = NULL;
    pap_status status =
        paths.count
            ? pap_flag_find(call->command, pap_arena_printf(&call->arena, "--%s", flag), &row, err)
            : PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < paths.count; i++)
        status = pap_call_check_path(call, paths.items[i], row->writes, err);
    return status;
}
