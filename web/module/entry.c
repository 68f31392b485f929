/* The module's way in: api/pap.h, with the worker as its host. module.ts calls it. */
#include "api/pap.h"

/* imports.js */
void pap_page_text(void *context, pap_text_style style, const char *text);
void pap_page_progress(void *context, size_t done, size_t total);
bool pap_page_confirm(void *context, const char *question);
bool pap_page_password(void *context, const char *prompt, char *out, size_t capacity);
void pap_page_out_of_memory(void *context);

char *pap_module_call(const char *request, bool confirms);

char *pap_module_call(const char *request, bool confirms)
{
    return pap_api_call(request, &(pap_host){.text = pap_page_text,
                                             .progress = pap_page_progress,
                                             .confirm = confirms ? pap_page_confirm : NULL,
                                             .password = pap_page_password,
                                             .out_of_memory = pap_page_out_of_memory});
}
