#include "data/read/input.h"

#include <assert.h>
#include <string.h>

#include "base/platform/disk.h"

bool pap_input_has(const pap_input *input, size_t offset, const char *signature)
{
    const size_t size = strlen(signature);
    return offset <= input->size && size <= input->size - offset &&
           memcmp(input->bytes + offset, signature, size) == 0;
}

bool pap_input_holds(const pap_input *input, const char *signature)
{
    const char *end = input->bytes + input->size;
    for (const char *at = input->bytes; (at = memchr(at, *signature, (size_t)(end - at))); at++)
        if (pap_input_has(input, (size_t)(at - input->bytes), signature))
            return true;
    return false;
}

/* A fault maps the pages around it too, so the range is widened backwards. */
void pap_input_release(const pap_input *input, const char *start, const char *end)
{
    enum { AROUND_BYTES = 1 << 21 };
    assert(input->bytes <= start && start <= end && end <= input->bytes + input->size);
    const size_t first = (size_t)(start - input->bytes) / AROUND_BYTES * AROUND_BYTES;
    if (input->mapped)
        pap_pages_release(input->bytes + first, (size_t)(end - input->bytes) - first);
}
