/* A PDF's words and pictures, from Poppler's programs. As processes of their own, they keep a
 * damaged file from harming pap, and only those who read PDFs need them. */
#include "data/paper/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/platform/process.h"
#include "data/paper/pdf/page.h"
#include "data/read/spelling.h"

enum { WORDS, PICTURES, LISTINGS };
enum { MOST_SECONDS = 120, MOST_LISTING_BYTES = 512 << 20 };

typedef struct {
    const char *source, *copy;
    pap_scratch *scratch;
    pap_buffer listings[LISTINGS];
} reading;

static pap_status run_program(void *context, size_t listing, pap_error *err)
{
    reading *job = context;
    pap_arena arena = {0};
    const char *last = pap_arena_printf(&arena, "%d", PAP_PAPER_MAX_PAGES + 1);
    const char *const commands[LISTINGS][10] = {
        {"pdftotext", "-q", "-l", last, "-enc", "UTF-8", "-bbox", job->copy, "-", NULL},
        {"pdfimages", "-q", "-l", last, "-list", job->copy, NULL}};
    const char *output =
        pap_arena_printf(&arena, "%s/%s.txt", pap_scratch_path(job->scratch), commands[listing][0]);
    const pap_ending ending = pap_program_run(
        job->scratch, &(pap_program){commands[listing], .output = output, .errors = output,
                                     .most_bytes = MOST_LISTING_BYTES, .seconds = MOST_SECONDS});
    pap_status status;
    if (ending.how == PAP_PROGRAM_NOT_STARTED)
        status = pap_fail(
            err, PAP_ESYSTEM,
            "reading %s needs Poppler's %s, which is not on the PATH. Install poppler-utils "
            "(Homebrew and conda call it poppler), or give the paper as Word, LaTeX or HTML",
            job->source, commands[listing][0]);
    else if (ending.how == PAP_PROGRAM_TOO_SLOW || ending.how == PAP_PROGRAM_TOO_WORDY)
        status =
            pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = job->source, .code = "limit"),
                        "%s is over the limit of %d seconds or %d MB of words. Give fewer pages",
                        job->source, MOST_SECONDS, MOST_LISTING_BYTES >> 20);
    else if (ending.how != PAP_PROGRAM_EXITED || ending.code)
        status = pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.file = job->source),
            "%s is damaged, needs a password, or is no PDF. Give a copy that opens in a PDF viewer",
            job->source);
    else
        status = pap_file_read(output, MOST_LISTING_BYTES, &job->listings[listing], err);
    pap_arena_free(&arena);
    return status;
}

/* Steps to the next attribute's value in a tag, and reads it. */
static double next_number(char **at)
{
    const char *opening = strchr(*at, '"');
    if (!opening)
        return 0;
    const double value = strtod(opening + 1, at);
    *at += **at == '"';
    return fabs(value) < 1e9 ? value : 0;
}

/* Undoes, in place, the five escapes that pdftotext writes. */
static const char *unescaped(char *text)
{
    static const char *const escapes[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}};
    char *to = text;
    for (const char *at = text; *at && *at != '<'; at++) {
        *to = *at;
        for (size_t i = 0; *to == '&' && i < PAP_COUNT(escapes); i++)
            if (strncmp(at + 1, escapes[i][0] + 1, strlen(escapes[i][0]) - 1) == 0) {
                *to = *escapes[i][1];
                at += strlen(escapes[i][0]) - 1;
                break;
            }
        to++;
    }
    *to = '\0';
    return pap_spelling_utf8(text) ? text : "?";
}

/* The listing has a line for each page and each word. An XML parser would refuse the control
 * characters that fonts' symbols come out as. */
static void list_words(char *listing, pap_buffer *pages, pap_buffer *words)
{
    char *rest = NULL;
    for (char *at = strtok_r(listing, "\n", &rest); at; at = strtok_r(NULL, "\n", &rest)) {
        at += strspn(at, " ");
        if (strncmp(at, "<page ", strlen("<page ")) == 0) {
            pap_pdf_page page = {.width = next_number(&at)};
            page.height = next_number(&at);
            pap_buffer_add(pages, &page, sizeof page);
        } else if (pages->size && strncmp(at, "<word ", strlen("<word ")) == 0) {
            double edges[4];
            for (size_t i = 0; i < PAP_COUNT(edges); i++)
                edges[i] = next_number(&at);
            const pap_word word = {{edges[0], edges[1], edges[2], edges[3]},
                                   unescaped(at + (*at == '>'))};
            if (!*word.text)
                continue;
            pap_buffer_add(words, &word, sizeof word);
            ((pap_pdf_page *)(pages->data + pages->size))[-1].count++;
        }
    }
}

/* Each line has a picture's page, its size in pixels, and its pixels to the inch. A scan may come
 * in strips, so their areas add up. */
static void list_pictures(char *listing, pap_pdf_page *pages, size_t count)
{
    enum { PAGE, TYPE = 2, WIDTH, HEIGHT, FIELDS = 16, POINTS_PER_INCH = 72 };
    char *lines = NULL;
    for (char *line = strtok_r(listing, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        const char *fields[FIELDS + 1];
        size_t found = 0;
        char *rest = NULL;
        while (found < FIELDS && (fields[found] = strtok_r(found ? NULL : line, " ", &rest)))
            found++;
        const size_t page = found >= FIELDS - 1 ? strtoul(fields[PAGE], NULL, 10) : 0;
        if (!page || page > count || strstr(fields[TYPE], "mask"))
            continue;
        const double square_inches = strtod(fields[WIDTH], NULL) / strtod(fields[found - 4], NULL) *
                                     strtod(fields[HEIGHT], NULL) / strtod(fields[found - 3], NULL);
        pages[page - 1].picture_share += square_inches * POINTS_PER_INCH * POINTS_PER_INCH /
                                         (pages[page - 1].width * pages[page - 1].height);
    }
}

static void read_listings(reading *job, pap_blocks *blocks)
{
    pap_buffer listed = {0}, words = {0};
    for (size_t i = 0; i < LISTINGS; i++)
        pap_buffer_puts(&job->listings[i], "\n");
    list_words(job->listings[WORDS].data, &listed, &words);
    pap_pdf_page *pages = (pap_pdf_page *)listed.data;
    const size_t count = listed.size / sizeof *pages;
    pap_buffer_add(&words, &(pap_word){0}, sizeof(pap_word));
    for (size_t i = 0; i < count; i++)
        pages[i].words = i ? pages[i - 1].words + pages[i - 1].count : (pap_word *)words.data;
    list_pictures(job->listings[PICTURES].data, pages, count);
    pap_pdf_read_pages(pages, count, blocks);
    pap_buffer_free(&listed);
    pap_buffer_free(&words);
}

pap_status pap_paper_read_pdf(const pap_buffer *bytes, pap_pool *pool, pap_blocks *blocks,
                              pap_error *err)
{
    reading job = {.source = blocks->source};
    pap_status status = pap_scratch_open(&job.scratch, err);
    if (status != PAP_OK)
        return status;
    /* A copy, so that no name is taken for an option and both programs see the same bytes. */
    job.copy =
        pap_arena_printf(&blocks->paper->arena, "%s/paper.pdf", pap_scratch_path(job.scratch));
    status = pap_file_write(job.copy, pap_buffer_text(bytes), bytes->size, PAP_FILE_UNSYNCED, err);
    if (status == PAP_OK)
        status = pap_pool_try(pool, LISTINGS, run_program, &job, err);
    pap_scratch_close(job.scratch);
    if (status == PAP_OK)
        read_listings(&job, blocks);
    for (size_t i = 0; i < LISTINGS; i++)
        pap_buffer_free(&job.listings[i]);
    return status;
}
