/* A LaTeX document's paragraphs, floats and tables. */
#include "data/paper/formats.h"

#include <stdlib.h>
#include <string.h>

#include "data/paper/latex/commands.h"
#include "data/paper/latex/stream.h"

/* What the end of a group brings about. */
typedef enum { PLAIN, PARAGRAPH, RAISED, ONE_LINE } group_kind;

typedef struct {
    group_kind kind;
    size_t start;         /* of its text */
    pap_block_kind outer; /* the kind of text around it */
} group;

typedef struct {
    pap_tex tex;
    pap_blocks *blocks;
    pap_buffer text, notes; /* tabularray gives a table's notes before its cells */
    pap_block_kind kind;
    group groups[PAP_PAPER_MAX_NESTING];
    size_t depth;
    size_t tabulars; /* that are open; an inner one is text of the outer one's cell */
    size_t one_line; /* open groups in which \\ ends no row */
    long span;    /* of this cell; negative in tabularray, which writes the cells that it covers */
    long covered; /* how many of those are to come */
    bool in_preamble, in_figure, ended;
    long table_number;
} reader;

static void end_paragraph(reader *job)
{
    if (job->in_preamble && job->kind != PAP_BLOCK_ABSTRACT)
        pap_buffer_truncate(&job->text, 0);
    else if (job->tabulars && job->kind != PAP_BLOCK_CAPTION)
        pap_buffer_puts(&job->text, " ");
    else
        pap_blocks_text(job->blocks, job->kind, &job->text);
}

static void open_group(reader *job, group_kind kind)
{
    if (job->depth == PAP_PAPER_MAX_NESTING) {
        job->blocks->excess = "500 levels of nesting";
        return;
    }
    job->groups[job->depth++] = (group){kind, job->text.size, job->kind};
    job->one_line += kind != PLAIN;
}

static void close_group(reader *job)
{
    if (!job->depth)
        return;
    const group closed = job->groups[--job->depth];
    job->one_line -= closed.kind != PLAIN;
    if (closed.kind == PARAGRAPH) {
        end_paragraph(job);
        job->kind = closed.outer;
    } else if (closed.kind == RAISED && closed.start < job->text.size) {
        const char *raised =
            pap_arena_printf(&job->tex.scratch, "%s", job->text.data + closed.start);
        pap_buffer_truncate(&job->text, closed.start);
        pap_text_raise(&job->text, raised);
    }
}

/* Reads `text` next, as a group of that kind. */
static void read_group(reader *job, group_kind kind, const char *text)
{
    open_group(job, kind);
    pap_tex_push(&job->tex, "%s}", text);
}

static void read_paragraph(reader *job, pap_block_kind kind, const char *text)
{
    end_paragraph(job);
    read_group(job, PARAGRAPH, text);
    job->kind = kind;
}

static void read_caption(reader *job, const char *text, bool numbered)
{
    pap_arena *arena = &job->tex.scratch;
    if (job->in_figure) {
        read_paragraph(job, PAP_BLOCK_TEXT, pap_arena_printf(arena, "Figure: %s", text));
    } else if (!numbered) {
        read_paragraph(job, job->tabulars ? PAP_BLOCK_CAPTION : PAP_BLOCK_NOTE, text);
    } else {
        /* An appendix numbers its tables by \renewcommand{\thetable}{A\arabic{table}}. */
        const char *style = pap_tex_body(&job->tex, "thetable");
        const int prefix = style ? (int)strspn(style, "ABCDEFGHIJKLMNOPQRSTUVWXYZ.") : 0;
        read_paragraph(job, PAP_BLOCK_CAPTION,
                       pap_arena_printf(arena, "Table %.*s%ld: %s", prefix, style ? style : "",
                                        ++job->table_number, text));
    }
}

static void end_cell(reader *job)
{
    if (job->covered > 0) {
        job->covered--;
        pap_buffer_truncate(&job->text, 0);
        return;
    }
    pap_blocks_cell(job->blocks, &job->text, labs(job->span));
    job->covered = job->span < 0 ? -job->span - 1 : 0;
    job->span = 1;
}

static void end_row(reader *job)
{
    /* \\[2pt] is a gap, but a cell may open with an interval. */
    (void)pap_tex_accept(&job->tex, '*');
    const char *gap = pap_tex_optional(&job->tex, '[', ']');
    if (gap && !strpbrk(gap, "abcdefghijklmnopqrstuvwxyz"))
        pap_tex_push(&job->tex, "[%s]", gap);
    if (job->tabulars != 1 || job->one_line) {
        pap_buffer_puts(&job->text, " ");
        return;
    }
    end_cell(job);
    job->covered = 0;
    pap_blocks_end_row(job->blocks);
}

/* tabularray's options, as in [caption={…}, note{}={…}]. */
static void read_table_options(reader *job, const char *options)
{
    pap_tex inner;
    const char *caption = NULL;
    pap_tex_open(&inner, options, job->blocks);
    for (const char *at = options; (at = strchr(at, '='));
         at = options + strlen(options) + 1 - inner.pending.size) {
        pap_tex_skip_past(&inner, "=");
        const bool is_caption = at - options >= 7 && strncmp(at - 7, "caption", 7) == 0;
        const char *value = pap_tex_optional(&inner, '{', '}');
        if (value && is_caption)
            caption = pap_arena_printf(&job->tex.scratch, "%s", value);
        else if (value && at > options && at[-1] == '}')
            pap_buffer_printf(&job->notes, "%s ", value);
        if (!inner.pending.size || job->blocks->excess)
            break;
    }
    pap_tex_close(&inner);
    if (caption)
        read_caption(job, caption, true);
}

static bool is_tabularray(const char *name)
{
    return pap_tex_among(name, "tblr talltblr longtblr booktabs talltabs longtabs");
}

static bool is_tabular(const char *name)
{
    return is_tabularray(name) ||
           pap_tex_among(name, "tabular tabular* tabularx tabulary longtable xltabular "
                               "supertabular xtabular NiceTabular");
}

static bool is_table_float(const char *name)
{
    return pap_tex_among(name, "table table* sidewaystable sidewaystable* wraptable");
}

static void begin_environment(reader *job, const char *name)
{
    pap_tex *tex = &job->tex;
    if (pap_tex_among(name, "comment lstlisting verbatim minted picture pspicture pgfpicture "
                            "tikzpicture filecontents filecontents*")) {
        pap_tex_skip_past(tex, pap_arena_printf(&tex->scratch, "\\end{%s}", name));
        return;
    }
    const char *options = is_tabularray(name) ? pap_tex_optional(tex, '[', ']') : NULL;
    pap_tex_drop(tex, is_tabularray(name) ? "m" : pap_tex_environment_signature(name));
    end_paragraph(job);
    job->tabulars += is_tabular(name);
    if (options && job->tabulars == 1)
        read_table_options(job, options);
    else if (strcmp(name, "document") == 0)
        job->in_preamble = false;
    else if (strcmp(name, "abstract") == 0)
        job->kind = PAP_BLOCK_ABSTRACT;
    else if (is_table_float(name) || pap_tex_among(name, "tablenotes TableNotes"))
        job->kind = PAP_BLOCK_NOTE;
    else if (strstr(name, "figure"))
        job->in_figure = true;
}

static void end_environment(reader *job, const char *name)
{
    if (is_tabular(name) && job->tabulars && !--job->tabulars) {
        end_cell(job);
        pap_blocks_end_table(job->blocks);
        read_paragraph(job, PAP_BLOCK_NOTE, pap_buffer_text(&job->notes));
        pap_buffer_truncate(&job->notes, 0);
        return;
    }
    end_paragraph(job);
    if (is_table_float(name) || pap_tex_among(name, "abstract TableNotes"))
        job->kind = PAP_BLOCK_TEXT;
    if (strstr(name, "figure") && strcmp(name, "subfigure") != 0)
        job->in_figure = false;
    job->ended = strcmp(name, "document") == 0;
}

static void read_environment(reader *job, bool begins)
{
    pap_tex *tex = &job->tex;
    const char *name = pap_tex_argument(tex);
    const char *macro = pap_arena_printf(&tex->scratch, "%s@%s", begins ? "begin" : "end", name);
    if (pap_tex_body(tex, macro))
        pap_tex_push(tex, "\\csname %s\\endcsname", macro);
    else if (begins)
        begin_environment(job, name);
    else
        end_environment(job, name);
}

static bool read_cell_command(reader *job, const char *command)
{
    pap_tex *tex = &job->tex;
    if (pap_tex_among(command, "\\ tabularnewline cr")) {
        end_row(job);
    } else if (strcmp(command, "multicolumn") == 0) {
        const long span = strtol(pap_tex_argument(tex), NULL, 10);
        job->span = job->tabulars == 1 && span > 0 ? span : job->span;
        pap_tex_drop(tex, "m");
        read_group(job, ONE_LINE, pap_tex_argument(tex));
    } else if (strcmp(command, "SetCell") == 0) {
        const char *options = pap_tex_optional(tex, '[', ']'),
                   *columns = options ? strstr(options, "c=") : NULL;
        const long span = columns ? strtol(columns + 2, NULL, 10) : 0;
        job->span = span > 0 ? -span : job->span;
        pap_tex_drop(tex, "m");
    } else if (pap_tex_among(command, "makecell thead shortstack")) {
        pap_tex_drop(tex, "so");
        read_group(job, ONE_LINE, pap_tex_argument(tex));
    } else {
        return false;
    }
    return true;
}

static void read_command(reader *job)
{
    pap_tex *tex = &job->tex;
    const char *command = pap_arena_printf(&tex->scratch, "%s", tex->command);
    if (read_cell_command(job, command))
        return;
    if (pap_tex_among(command, "begin end")) {
        read_environment(job, *command == 'b');
    } else if (pap_tex_among(command, "caption captionof subcaption")) {
        const bool starred = pap_tex_accept(tex, '*');
        pap_tex_drop(tex, strcmp(command, "captionof") == 0 ? "m" : "");
        const char *entry = pap_tex_optional(tex, '[', ']');
        read_caption(job, pap_tex_argument(tex),
                     !starred && *command == 'c' && !(entry && !*entry));
    } else if (pap_tex_among(command,
                             "chapter section subsection subsubsection paragraph title abstract")) {
        pap_tex_drop(tex, "so");
        read_paragraph(job, *command == 'a' ? PAP_BLOCK_ABSTRACT : PAP_BLOCK_HEADING,
                       pap_tex_argument(tex));
    } else if (pap_tex_among(command, "sym textsuperscript tnote TblrNote")) {
        read_group(job, RAISED, pap_tex_argument(tex));
    } else if (strcmp(command, "footnote") == 0) {
        pap_tex_push(tex, " %s ", pap_tex_argument(tex));
    } else if (strcmp(command, "setcounter") == 0) {
        const bool of_tables = strcmp(pap_tex_argument(tex), "table") == 0;
        const long value = strtol(pap_tex_argument(tex), NULL, 10) % 10000;
        job->table_number = of_tables ? value : job->table_number;
    } else if (strcmp(command, "par") == 0) {
        end_paragraph(job);
    } else {
        job->in_preamble =
            job->in_preamble || (strcmp(command, "documentclass") == 0 && !job->blocks->first);
        pap_buffer_puts(&job->text, pap_tex_print(tex));
    }
}

static void read_character(reader *job, char character)
{
    pap_tex *tex = &job->tex;
    if (character == '{') {
        open_group(job, PLAIN);
    } else if (character == '}') {
        close_group(job);
    } else if (character == '&' && job->tabulars == 1) {
        end_cell(job);
    } else if (character == '^') {
        read_group(job, RAISED, pap_tex_argument(tex));
    } else if (character == '\n' && pap_tex_blank_line(tex)) {
        end_paragraph(job);
    } else if (character == '-' && pap_tex_peek(tex) == '-') {
        (void)pap_tex_take(tex);
        pap_buffer_puts(&job->text, "–");
    } else if (character != '$') {
        *pap_buffer_grow(&job->text, 1) =
            (char)(character == '~' || character == '&' ? ' ' : character);
    }
}

pap_status pap_paper_read_latex(const pap_buffer *bytes, pap_blocks *blocks, pap_error *err)
{
    (void)err;
    reader job = {.blocks = blocks};
    pap_tex_open(&job.tex, pap_buffer_text(bytes), blocks);
    for (int next; !job.ended && (next = pap_tex_next(&job.tex)) != PAP_TEX_END;)
        if (next == PAP_TEX_COMMAND)
            read_command(&job);
        else
            read_character(&job, (char)next);
    if (job.tabulars)
        pap_blocks_unread(blocks, "a table that does not end");
    end_paragraph(&job);
    pap_tex_close(&job.tex);
    pap_buffer_free(&job.text);
    pap_buffer_free(&job.notes);
    return PAP_OK;
}
