/* The transport to a mirror in a folder. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/platform/disk.h"
#include "registry/http/protocol.h"
#include "registry/http/remote.h"

static pap_status ask(pap_transport *transport, const char *path, const pap_buffer *body,
                      size_t limit, pap_buffer *out, pap_error *err)
{
    if (body || strncmp(path, PAP_PATH_STUDIES, strlen(PAP_PATH_STUDIES)) == 0)
        return pap_fail(err, PAP_EINPUT,
                        "%s is a mirror, which serves only `pap audit` and `pap log`. Name the "
                        "registry itself",
                        transport->location);
    pap_buffer full = {0};
    pap_buffer_printf(&full, "%s/%s", transport->location, path);
    const pap_status status = pap_file_read(full.data, limit, out, err);
    pap_buffer_free(&full);
    return status;
}

static void close_folder(pap_transport *transport)
{
    free(transport->location);
    free(transport);
}

pap_status pap_mirror_open(const char *folder, pap_registry **out, pap_error *err)
{
    char *full = pap_path_full(folder);
    if (!full)
        return pap_file_fail("open", folder, err);
    pap_transport *transport = pap_alloc(1, sizeof *transport);
    *transport = (pap_transport){ask, close_folder, full};
    return pap_remote_open(transport, out, err);
}
