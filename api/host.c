#include "api/host.h"

#include "base/file.h"
#include "base/notice.h"
#include "report/terminal/print.h"

static pap_host host;
static pap_exhaustion_handler outer_handler;

static void show(pap_text_style style, const char *text)
{
    if (host.text)
        host.text(host.context, style, text);
}

static void print(const char *text)
{
    show(PAP_TEXT_PLAIN, text);
}

static void warn(const char *text)
{
    show(PAP_TEXT_WARNING, text);
}

static void print_toned(pap_tone tone, const char *text)
{
    static const pap_text_style styles[] = {[PAP_TONE_BOLD] = PAP_TEXT_BOLD,
                                            [PAP_TONE_GOOD] = PAP_TEXT_GOOD,
                                            [PAP_TONE_WARY] = PAP_TEXT_WARY,
                                            [PAP_TONE_BAD] = PAP_TEXT_BAD};
    show(styles[tone], text);
}

static void progress(size_t done, size_t total)
{
    if (host.progress)
        host.progress(host.context, done, total);
}

static bool confirm(const char *question)
{
    return host.confirm(host.context, question);
}

static void notice(const char *sentence)
{
    pap_warn("%s\n", sentence);
}

static void out_of_memory(void)
{
    if (host.out_of_memory)
        host.out_of_memory(host.context);
}

void pap_host_attach(const pap_host *given)
{
    host = given ? *given : (pap_host){0};
    outer_handler = pap_memory_on_exhaustion(out_of_memory);
    pap_notices_to(notice);
    pap_files_lend(&(pap_lender){host.context, host.owns, host.read, host.write});
    pap_print_to(&(pap_sink){print, warn, print_toned, progress, host.confirm ? confirm : NULL});
}

void pap_host_detach(void)
{
    pap_progress_clear();
    pap_print_to(NULL);
    pap_notices_to(NULL);
    pap_files_lend(NULL);
    pap_memory_on_exhaustion(outer_handler);
    host = (pap_host){0};
}

const pap_host *pap_host_current(void)
{
    return &host;
}
