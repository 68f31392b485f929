/* Keeps a command from writing over what it reads, or from finding out late that it cannot write.
 */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/command.h"
#include "base/file.h"

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static size_t mentions(const pap_names *paths, const char *path)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += same_file(paths->items[i], path);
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

static pap_status check_path(pap_call *call, const char *path, pap_error *err)
{
    if (mentions(&call->operands, path) + mentions_by_flags(call, call->command->flags, path) +
            mentions_by_flags(call, pap_common_flags, path) >
        1)
        return pap_fail(err, PAP_EINPUT,
                        "%s is named twice, and writing it would lose the other. Choose another "
                        "name for the output",
                        path);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return pap_file_fail("write", path, err);
    }
    const bool direct = exists && !S_ISREG(status.st_mode);
    return access(direct ? path : pap_path_beside(&call->arena, path, "."), W_OK) == 0
               ? PAP_OK
               : pap_file_fail("write", path, err);
}

pap_status pap_call_check_output(pap_call *call, const char *flag, pap_error *err)
{
    const pap_names paths = pap_call_texts(call, flag);
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < paths.count; i++)
        status = check_path(call, paths.items[i], err);
    return status;
}
