#include "data/read/csv/chunks.h"

#include "data/read/csv/lines.h"
#include "data/read/csv/rows.h"

enum { CHUNK_BYTES = 1 << 20 };

typedef struct {
    pap_csv_chunk text;
    size_t lines; /* its line ends */
    bool odd;     /* in its number of quotes */
} chunk;

typedef struct {
    pap_sheet *sheet;
    const pap_input *input;
    size_t width;
    chunk *chunks;
    size_t count;
} chunking;

static void count_lines(void *context, size_t index)
{
    const chunking *job = context;
    chunk *part = &job->chunks[index];
    part->lines = pap_count_lines(part->text.start, part->text.end);
    part->odd = pap_has_odd_quotes(part->text.start, part->text.end);
    pap_input_release(job->input, part->text.start, part->text.end);
}

/* Gives the chunk the next one's first lines, if a few of them close its quote. */
static void take_to_closing_quote(chunk *part)
{
    enum { MOST_BYTES = 1 << 16 };
    chunk *next = part + 1;
    const char *at = next->text.start;
    const char *limit = next->text.end - at > MOST_BYTES ? at + MOST_BYTES : next->text.end;
    size_t lines = 0;
    for (bool open = true; open && at < limit; lines++) {
        const char *line = at;
        at = pap_next_line(at, limit);
        open ^= pap_has_odd_quotes(line, at);
    }
    if (at == limit)
        return;
    part->text.end = next->text.start = at;
    part->lines += lines;
    next->lines -= lines;
    next->odd = !next->odd;
}

static pap_status read_chunk(void *context, size_t index, pap_error *err)
{
    const chunking *job = context;
    return pap_csv_read_rows(job->sheet, job->input, job->width, &job->chunks[index].text, err);
}

/* A quote in an unquoted field can still put a chunk's start in the middle of a record. The chunk
 * before it then ends inside quotes, and the rest is read as one. */
static pap_status read_chunks(chunking *job, pap_error *err)
{
    pap_pool *pool = job->sheet->request->pool;
    const pap_status status = pap_pool_try(pool, job->count, read_chunk, job, err);
    size_t open = 0;
    while (open < job->count && !job->chunks[open].text.open)
        open++;
    if (open + 1 >= job->count)
        return status;
    job->chunks[open].text.end = job->chunks[job->count - 1].text.end;
    job->count = open + 1;
    for (size_t i = 0; i < job->sheet->column_count; i++)
        job->sheet->columns[i].shapes = 0;
    return pap_pool_try(pool, job->count, read_chunk, job, err);
}

/* Empty rows leave gaps between chunks. */
static void close_gaps(const chunking *job)
{
    for (size_t i = 0; i < job->count; i++)
        pap_sheet_keep_rows(job->sheet, job->chunks[i].text.first, job->chunks[i].text.rows);
}

pap_status pap_csv_read_body(pap_sheet *sheet, const pap_input *input, pap_span body, size_t line,
                             size_t width, pap_error *err)
{
    chunking job = {sheet, input, width, PAP_NEW(&sheet->arena, chunk, body.size / CHUNK_BYTES + 1),
                    0};
    const char *end = body.start + body.size;
    for (const char *at = body.start, *stop; at < end; at = stop, job.count++) {
        stop = end - at > CHUNK_BYTES ? pap_next_line(at + CHUNK_BYTES, end) : end;
        job.chunks[job.count].text = (pap_csv_chunk){.start = at, .end = stop, .heap = job.count};
        pap_input_release(input, at, stop);
    }
    pap_pool_run(sheet->request->pool, job.count, count_lines, &job);
    size_t lines = 0;
    for (size_t i = 0; i < job.count; i++) {
        if (job.chunks[i].odd && i + 1 < job.count)
            take_to_closing_quote(&job.chunks[i]);
        job.chunks[i].text.first = lines;
        job.chunks[i].text.line = line + lines;
        lines += job.chunks[i].lines;
    }
    pap_status status = pap_sheet_reserve(sheet, lines + 1, job.count, err);
    if (status == PAP_OK)
        status = read_chunks(&job, err);
    if (status == PAP_OK)
        close_gaps(&job);
    return status;
}
