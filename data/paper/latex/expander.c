#include "data/paper/latex/expander.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/platform/disk.h"
#include "data/paper/latex/stream.h"
#include "data/read/spelling.h"

/* Commands whose meaning is known, however the paper's preamble builds them. */
static const char *const fixed =
    "sym caption multicolumn multirow num input include section subsection "
    "footnote cite ref label begin end makecell tnote";

const char *pap_tex_body(const pap_tex *tex, const char *name)
{
    return pap_json_text(json_object_get(tex->macros, name), "body");
}

/* `fallback` is the default of an optional first argument, or NULL. */
static void define(pap_tex *tex, const char *name, long arguments, const char *fallback,
                   const char *body)
{
    name += *name == '\\';
    if (!pap_tex_among(name, fixed))
        json_object_set_new(tex->macros, name,
                            json_pack("{si so so}", "arguments",
                                      arguments < 0 || arguments > 9 ? 0 : (int)arguments,
                                      "fallback", pap_json_string(fallback), "body",
                                      pap_json_string(body)));
}

/* What stands before \endcsname, as a macro's name. */
static const char *spelled_name(pap_tex *tex, const char *text)
{
    char *name = PAP_NEW(&tex->scratch, char, strlen(text) + 1), *end = name;
    for (const char *at = text; *at; at++)
        if (strncmp(at, "\\detokenize", strlen("\\detokenize")) == 0)
            at += strlen("\\detokenize") - 1;
        else if (strncmp(at, "\\expandafter", strlen("\\expandafter")) == 0)
            at += strlen("\\expandafter") - 1;
        else if (!strchr("{} \\", *at))
            *end++ = *at;
    return name;
}

static const char *read_csname(pap_tex *tex)
{
    static const char end[] = "\\endcsname";
    char text[PAP_TEX_MAX_NAME + sizeof end] = "";
    for (size_t length = 0; length + 1 < sizeof text && pap_tex_peek(tex) != PAP_TEX_END;) {
        text[length++] = (char)pap_tex_take(tex);
        if (length >= strlen(end) && strcmp(text + length - strlen(end), end) == 0) {
            text[length - strlen(end)] = '\0';
            break;
        }
    }
    return spelled_name(tex, text);
}

static const char *read_macro_name(pap_tex *tex)
{
    const char *name = pap_tex_argument(tex);
    return strcmp(name, "\\csname") == 0 ? read_csname(tex) : spelled_name(tex, name);
}

static void read_newcommand(pap_tex *tex, bool replaces)
{
    (void)pap_tex_accept(tex, '*');
    const char *name = read_macro_name(tex), *count = pap_tex_optional(tex, '[', ']');
    const char *fallback = pap_tex_optional(tex, '[', ']'), *body = pap_tex_argument(tex);
    if (replaces || !pap_tex_body(tex, name))
        define(tex, name, count ? strtol(count, NULL, 10) : 0, fallback, body);
}

static void read_def(pap_tex *tex)
{
    const char *name = read_macro_name(tex);
    long arguments = 0;
    bool delimited = false;
    for (int next; (next = pap_tex_peek(tex)) != PAP_TEX_END && next != '{'; pap_tex_take(tex)) {
        arguments += next == '#';
        delimited = delimited || !strchr("#123456789 ", next);
    }
    const char *body = pap_tex_argument(tex);
    if (!delimited)
        define(tex, name, arguments, NULL, body);
}

static void read_let(pap_tex *tex)
{
    const char *name = read_macro_name(tex);
    (void)pap_tex_accept(tex, '=');
    const char *other = pap_tex_argument(tex);
    json_t *macro = json_object_get(tex->macros, other + (*other == '\\'));
    if (macro && !pap_tex_among(name, fixed))
        json_object_set(tex->macros, name, macro);
    else
        define(tex, name, 0, NULL, pap_arena_printf(&tex->scratch, "%s ", other));
}

static void read_newif(pap_tex *tex)
{
    const char *name = read_macro_name(tex);
    if (strncmp(name, "if", 2) != 0)
        return;
    define(tex, name, 0, NULL, "\\iffalse ");
    for (int holds = 0; holds < 2; holds++) {
        const char *value = holds ? "true" : "false";
        define(tex, pap_arena_printf(&tex->scratch, "%s%s", name + 2, value), 0, NULL,
               pap_arena_printf(&tex->scratch, "\\def\\%s{\\if%s }", name, value));
    }
}

static void read_newenvironment(pap_tex *tex)
{
    const char *name = spelled_name(tex, pap_tex_argument(tex)),
               *count = pap_tex_optional(tex, '[', ']');
    const char *fallback = pap_tex_optional(tex, '[', ']');
    const char *begin = pap_tex_argument(tex), *end = pap_tex_argument(tex);
    if (pap_tex_among(name, "abstract table tabular document"))
        return;
    define(tex, pap_arena_printf(&tex->scratch, "begin@%s", name),
           count ? strtol(count, NULL, 10) : 0, fallback, begin);
    define(tex, pap_arena_printf(&tex->scratch, "end@%s", name), 0, NULL, end);
}

static bool read_definition(pap_tex *tex, const char *command)
{
    if (pap_tex_among(command, "newcommand renewcommand providecommand DeclareRobustCommand"))
        read_newcommand(tex, *command != 'p');
    else if (pap_tex_among(command, "def gdef edef xdef"))
        read_def(tex);
    else if (pap_tex_among(command, "@namedef csdef csgdef"))
        pap_tex_push(tex, "\\def\\csname %s\\endcsname", pap_tex_argument(tex));
    else if (pap_tex_among(command, "newenvironment renewenvironment"))
        read_newenvironment(tex);
    else if (strcmp(command, "let") == 0)
        read_let(tex);
    else if (strcmp(command, "newif") == 0)
        read_newif(tex);
    else
        return false;
    return true;
}

static void expand(pap_tex *tex, const json_t *macro)
{
    const char *arguments[9] = {0}, *fallback = pap_json_text(macro, "fallback");
    const size_t count = pap_json_count(macro, "arguments");
    for (size_t i = 0; i < count; i++) {
        arguments[i] = i == 0 && fallback ? pap_tex_optional(tex, '[', ']') : pap_tex_argument(tex);
        arguments[i] = arguments[i] ? arguments[i] : fallback;
    }
    pap_buffer text = {0};
    for (const char *at = pap_json_text(macro, "body"); *at && text.size <= tex->allowance; at++) {
        if (*at == '#' && at[1] >= '1' && (size_t)(at[1] - '0') <= count) {
            pap_buffer_puts(&text, arguments[*++at - '1']);
            continue;
        }
        at += *at == '#' && at[1] == '#';
        pap_buffer_add(&text, at, 1);
    }
    /* A body that ends in a command must not run into the letters after it. */
    const char *last = strrchr(pap_buffer_text(&text), '\\');
    const bool open_ended =
        last && last[1] &&
        !last[1 + strspn(last + 1, "@abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")];
    pap_tex_push(tex, "%s%s", pap_buffer_text(&text), open_ended ? " " : "");
    pap_buffer_free(&text);
}

/* Drops a branch, up to its \fi or, if `to_else`, its \else. */
static void skip_branch(pap_tex *tex, bool to_else)
{
    size_t depth = 0;
    for (int next; (next = pap_tex_take(tex)) != PAP_TEX_END;) {
        if (next != '\\')
            continue;
        pap_tex_read_command(tex);
        const char *name = tex->command;
        if (strncmp(name, "if", 2) == 0 && !pap_tex_among(name, "iff ifthenelse iftoggle ifbool"))
            depth++;
        else if (strcmp(name, "fi") == 0 ? !depth--
                                         : to_else && !depth && strcmp(name, "else") == 0)
            return;
    }
}

/* A condition that needs TeX to decide it counts as true. */
static bool read_condition(pap_tex *tex, const char *command)
{
    bool holds = true;
    if (strcmp(command, "else") == 0) {
        skip_branch(tex, false);
    } else if (strcmp(command, "@ifundefined") == 0) {
        const bool defined = pap_tex_body(tex, spelled_name(tex, pap_tex_argument(tex)));
        const char *first = pap_tex_argument(tex), *second = pap_tex_argument(tex);
        pap_tex_push(tex, "%s", defined ? second : first);
    } else if (strcmp(command, "ifcsname") == 0) {
        holds = pap_tex_body(tex, read_csname(tex));
    } else if (strcmp(command, "ifdefined") == 0) {
        holds = pap_tex_body(tex, read_macro_name(tex));
    } else if (strcmp(command, "if") == 0) {
        const char *first = pap_tex_argument(tex);
        holds = strcmp(first, pap_tex_argument(tex)) == 0;
    } else if (strcmp(command, "iffalse") == 0) {
        holds = false;
    } else {
        return false;
    }
    if (!holds)
        skip_branch(tex, true);
    return true;
}

/* Links are followed first, so that none leads out. Files that a host lends have no links. */
static bool is_inside(const char *paper, const char *path, pap_arena *arena)
{
    if (pap_file_is_lent(paper))
        return pap_file_is_lent(path);
    char *folder = pap_path_full(pap_path_beside(arena, paper, ".")), *file = pap_path_full(path);
    const bool inside = folder && file && strncmp(file, folder, strlen(folder)) == 0 &&
                        pap_path_folder_length(file) > strlen(folder) &&
                        (file[strlen(folder)] == '/' || file[strlen(folder)] == '\\') &&
                        pap_disk_look(file).kind == PAP_PATH_FILE;
    free(folder);
    free(file);
    return inside;
}

static bool include(pap_tex *tex, const char *name, const char *extension)
{
    const char *paper = tex->blocks->source;
    const char *path = pap_path_beside(&tex->scratch, paper,
                                       pap_arena_printf(&tex->scratch, "%s%s", name, extension));
    pap_buffer text = {0};
    pap_error unreadable = {0};
    const bool read = is_inside(paper, path, &tex->scratch) &&
                      pap_file_read(path, PAP_PAPER_MAX_TEXT_BYTES, &text, &unreadable) == PAP_OK &&
                      pap_spelling_utf8(pap_buffer_text(&text));
    enum { COST_OF_A_FILE = 4096 };
    tex->allowance -= tex->allowance < COST_OF_A_FILE ? tex->allowance : COST_OF_A_FILE;
    if (read)
        pap_tex_push_source(tex, pap_buffer_text(&text));
    pap_buffer_free(&text);
    return read;
}

/* A file's name, with the macros in it that take no argument expanded. */
static const char *read_file_name(pap_tex *tex)
{
    const char *group = pap_tex_optional(tex, '{', '}');
    if (group)
        pap_tex_push(tex, "%s\n", group);
    char name[4 * PAP_TEX_MAX_NAME] = "";
    size_t length = 0;
    for (int next; length + 1 < sizeof name && (next = pap_tex_take(tex)) > 0 && next != '\n' &&
                   (group || next > ' ');) {
        if (next == '\\') {
            pap_tex_read_command(tex);
            const char *body = pap_tex_body(tex, tex->command);
            pap_tex_push(tex, "%s", body ? body : "");
        } else if (!strchr("\"{}", next)) {
            name[length++] = (char)next;
        }
    }
    return pap_arena_printf(&tex->scratch, "%s", name);
}

static bool read_inclusion(pap_tex *tex, const char *command)
{
    if (strcmp(command, "usepackage") == 0) {
        (void)pap_tex_optional(tex, '[', ']');
        (void)include(tex, pap_tex_argument(tex), ".sty");
        return true;
    }
    const bool imports = pap_tex_among(command, "import subimport");
    if (!imports && !pap_tex_among(command, "input include subfile @@input expandableinput"))
        return false;
    const char *folder = imports ? read_file_name(tex) : "";
    const char *name = pap_arena_printf(&tex->scratch, "%s%s", folder, read_file_name(tex));
    if (!include(tex, name, ".tex") && !include(tex, name, "") &&
        !pap_tex_among(name, "glyphtounicode"))
        pap_blocks_unread(
            tex->blocks,
            "a file that it includes, which is absent, outside the paper's folder or not UTF-8");
    return true;
}

/* Whether the command was one of the expander's. */
static bool obey(pap_tex *tex)
{
    const char *command = pap_arena_printf(&tex->scratch, "%s", tex->command);
    if (pap_tex_among(command, "csname @nameuse csuse")) {
        const char *name = strcmp(command, "csname") == 0
                               ? read_csname(tex)
                               : spelled_name(tex, pap_tex_argument(tex));
        if (json_object_get(tex->macros, name))
            expand(tex, json_object_get(tex->macros, name));
        else
            pap_tex_push(tex, "\\%s ", name);
        return true;
    }
    const json_t *macro = json_object_get(tex->macros, command);
    if (macro)
        expand(tex, macro);
    return macro || read_definition(tex, command) || read_condition(tex, command) ||
           read_inclusion(tex, command);
}

int pap_tex_next(pap_tex *tex)
{
    for (;;) {
        const int next = pap_tex_take(tex);
        if (next != '\\')
            return next;
        pap_arena_free(&tex->scratch);
        pap_tex_read_command(tex);
        if (!obey(tex))
            return PAP_TEX_COMMAND;
    }
}

void pap_tex_open(pap_tex *tex, const char *source, pap_blocks *blocks)
{
    *tex =
        (pap_tex){.blocks = blocks, .allowance = PAP_PAPER_MAX_TEXT_BYTES, .macros = json_object()};
    pap_tex_push_source(tex, source);
}

void pap_tex_close(pap_tex *tex)
{
    pap_buffer_free(&tex->pending);
    pap_arena_free(&tex->scratch);
    json_decref(tex->macros);
}
