/* The sender is another instance of the module, with a memory of its own. It cannot be timed: one
 * that hangs ends with the page's worker. */
#include "base/platform/isolate.h"

#include "base/platform/disk.h"
#include "base/platform/web/page.h"

void pap_page_be_sender(pap_isolated_sender send, const pap_isolated_part *parts, const char *path)
{
    FILE *out = pap_disk_create(path, 0600);
    if (!out)
        return;
    setvbuf(out, NULL, _IONBF, 0);
    send(parts, out);
    fclose(out);
}

pap_status pap_isolate(const pap_isolated_job *job, pap_error *err)
{
    static const char path[] = "/tmp/isolated";
    pap_page_isolate(job->send, job->parts, PAP_ISOLATED_PARTS, path);
    FILE *in = pap_disk_read(path);
    if (!in)
        return pap_fail(err, PAP_ESYSTEM,
                        "this browser has no memory left to read %s. Close other tabs, or use pap "
                        "on the command line",
                        job->source);
    const pap_status status = job->receive(job->context, in, err);
    fclose(in);
    pap_disk_remove(path);
    return status;
}
