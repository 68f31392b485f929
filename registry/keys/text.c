#include "registry/keys/text.h"

#include <string.h>

#include "base/digest.h"

bool pap_take_word(const char **at, const char *word)
{
    const size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0)
        return false;
    *at += length;
    return true;
}

bool pap_take_base64(const char **at, void *out, size_t size)
{
    const size_t length = (size + 2) / 3 * 4;
    pap_buffer bytes = {0};
    const bool valid = strnlen(*at, length) == length && pap_base64_decode(*at, length, &bytes) &&
                       bytes.size == size;
    if (valid) {
        memcpy(out, bytes.data, size);

        *at += length;
    }
    pap_buffer_free(&bytes);
    return valid;
}
