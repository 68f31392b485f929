#include "base/platform/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool load(const pap_library *library)
{
    void *handle = dlopen(library->file, RTLD_LAZY);
    for (size_t i = 0; handle && library->names[i]; i++) {
        void *function = dlsym(handle, library->names[i]);
        if (!function)
            return false;
        memcpy((char *)library->functions + i * sizeof function, &function, sizeof function);
    }
    return handle != NULL;
}

pap_status pap_library_load(pap_library *library, pap_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!library->loaded)
        library->loaded = load(library);
    const bool loaded = library->loaded;
    pthread_mutex_unlock(&lock);
    return loaded ? PAP_OK
                  : pap_fail(err, PAP_ESYSTEM, "%s. Install the package %s", dlerror(),
                             library->package);
}
