/* Any private table or manifest is refused, or read into one that can be used and written again. */
#include <assert.h>

#include "study/files/manifest.h"
#include "study/files/pack.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pap_arena arena = {0};
    pap_error err;
    pap_table *table, *again;
    json_t *manifest;
    if (pap_manifest_parse((const char *)data, size, NULL, NULL, &manifest, &err) == PAP_OK)
        json_decref(manifest);
    if (pap_pack_read(&arena, (const char *)data, size, "pack", &table, &err) == PAP_OK) {
        pap_buffer pack = {0};
        pap_pack_write(table, &pack);
        const pap_status status = pap_pack_read(&arena, pack.data, pack.size, "pack", &again, &err);
        assert(status == PAP_OK);
        json_t *before = pap_manifest_of(table, NULL), *after = pap_manifest_of(again, NULL);
        assert(json_equal(before, after));
        json_decref(before);
        json_decref(after);
        pap_buffer_free(&pack);
    }
    pap_arena_free(&arena);
    return 0;
}
