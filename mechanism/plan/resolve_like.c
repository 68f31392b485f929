#include "mechanism/plan/resolver.h"

pap_status pap_plan_resolve_like(const json_t *json, const pap_plan *like, pap_plan **out,
                                 pap_error *err)
{
    const pap_status status = pap_plan_resolve_logged(json, like->source, out, err);
    for (size_t i = 0; status == PAP_OK && i < (*out)->file_count; i++) {
        pap_plan_file *file = &(*out)->files[i];
        const pap_plan_file *same = pap_plan_file_named(like, file->name);
        if (same)
            pap_buffer_add(&file->bytes, pap_buffer_text(&same->bytes), same->bytes.size);
    }
    return status;
}
