#include "base/platform/library.h"

#include <pthread.h>
#include <string.h>

#ifdef PAP_LINKED
static pap_status load(const pap_library *library, pap_error *err)
{
    (void)err;
    size_t count = 0;
    while (library->names[count])
        count++;
    memcpy(library->functions, library->names, count * sizeof *library->names);
    return PAP_OK;
}
#else
#include <dlfcn.h>

static pap_status load(const pap_library *library, pap_error *err)
{
    void *handle = dlopen(library->file, RTLD_LAZY), *function = handle;
    for (size_t i = 0; function && library->names[i]; i++) {
        function = dlsym(handle, library->names[i]);
        memcpy((char *)library->functions + i * sizeof function, &function, sizeof function);
    }
    return function ? PAP_OK
                    : pap_fail(err, PAP_ESYSTEM, "%s. Install the package %s", dlerror(),
                               library->package);
}
#endif

pap_status pap_library_load(pap_library *library, pap_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const pap_status status = library->loaded ? PAP_OK : load(library, err);
    library->loaded = status == PAP_OK;
    pthread_mutex_unlock(&lock);
    return status;
}
