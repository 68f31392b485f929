#include "data/expression/tokens.h"

#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "data/read/decimal.h"

static const char spaces[] = " \t\r\n";

/* What people write who come from Stata, a spreadsheet or a word processor. */
static const char *const mistakes[][2] = {
    {"&&", "write & for \"and\""},
    {"~=", "write != for \"differs from\""},
    {"<>", "write != for \"differs from\""},
    {"=>", "write >= for \"at least\""},
    {"=<", "write <= for \"at most\""},
    {"<-", "write = to name a column, or < - with a space to compare with a negative number"},
    {"%>%", "there is no pipe: write f(x), not x %>% f()"},
    {"|>", "there is no pipe: write f(x), not x |> f()"},
    {"::", "write the function's name without its package"},
    {"{", "braces are replaced only by the names in \"for\", and no such name is there"},
    {"\xe2\x80\x98", "write straight quotes, not curly ones"},
    {"\xe2\x80\x99", "write straight quotes, not curly ones"},
    {"\xe2\x80\x9c", "write straight quotes, not curly ones"},
    {"\xe2\x80\x9d", "write straight quotes, not curly ones"},
    {"\xe2\x80\x93", "write a plain - for minus"},
    {"\xe2\x88\x92", "write a plain - for minus"},
    {"\xc2\xa0", "this is a no-break space. Write a plain one"}};

static const char *const punctuation[] = {
    "%in%", "%/%", "%%", "||", "==", "!=", "<=", ">=", "**", "+", "-", "*", "/", "^",
    "<",    ">",   "&",  "|",  "!",  "~",  ":",  "$",  "(",  ")", "[", "]", ",", "="};

static const struct {
    const char *word;
    pap_node_kind kind;
    double number;
} constants[] = {{"TRUE", PAP_NODE_LOGICAL, 1},           {"FALSE", PAP_NODE_LOGICAL, 0},
                 {"Inf", PAP_NODE_NUMBER, INFINITY},      {"NA", PAP_NODE_MISSING, NAN},
                 {"NA_real_", PAP_NODE_MISSING, NAN},     {"NA_integer_", PAP_NODE_MISSING, NAN},
                 {"NA_character_", PAP_NODE_MISSING, NAN}};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static const char *slip_at(const char *text)
{
    for (size_t i = 0; i < PAP_COUNT(mistakes); i++)
        if (starts_with(text, mistakes[i][0]))
            return mistakes[i][1];
    return NULL;
}

static bool in_name(const char *text)
{
    const unsigned char byte = (unsigned char)*text;
    return (byte >= 128 && !slip_at(text)) || is_digit(*text) || byte == '.' || byte == '_' ||
           ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

static pap_status read_number(pap_node *token, pap_error *err)
{
    const char *start = token->source + token->start;
    pap_decimal decimal;
    const char *end =
        pap_decimal_scan(start, start + strspn(start, "0123456789.eE+-"), '.', &decimal);
    if (!end)
        return pap_node_fail(token, err, "this number is too large");
    end += *end == 'L';
    token->end = (size_t)(end - token->source);
    if (in_name(end))
        return pap_node_fail(token, err,
                             "a name that starts with a digit goes in backticks, as `2nd`; and a "
                             "product needs its *");
    token->kind = PAP_NODE_NUMBER;
    token->number = decimal.value;
    return PAP_OK;
}

static pap_status read_quoted(pap_arena *arena, pap_node *token, pap_error *err)
{
    static const char escapes[] = "nt\\'\"`", meanings[] = "\n\t\\'\"`";
    const char quote = token->source[token->start], *at = token->source + token->start + 1;
    pap_buffer text = {0};
    for (; *at && *at != quote; at++) {
        const char *escape = *at == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;
        if (*at == '\\' && !escape)
            break;
        pap_buffer_add(&text, escape ? &meanings[escape - escapes] : at, 1);
        at += escape != NULL;
    }
    token->kind = quote == '`' ? PAP_NODE_NAME : PAP_NODE_TEXT;
    token->text = pap_arena_printf(arena, "%s", pap_buffer_text(&text));
    token->end = (size_t)(at - token->source) + (*at != '\0');
    pap_buffer_free(&text);
    if (*at == '\\')
        return pap_node_fail(token, err, "write \\\\ for a backslash, and any letter as it is");
    if (!*at)
        return pap_node_fail(token, err, "this %c is never closed", quote);
    return quote == '`' && !*token->text ? pap_node_fail(token, err, "the name is empty") : PAP_OK;
}

static pap_status read_word(pap_arena *arena, pap_node *token, pap_error *err)
{
    while (in_name(token->source + token->end))
        token->end++;
    token->kind = PAP_NODE_NAME;
    token->text = pap_node_text(arena, token);
    if (strcmp(token->text, ".") == 0)
        return pap_node_fail(token, err,
                             "a missing value is NA. For Stata's x == . write is.na(x), and for "
                             "x != . or x < . write !is.na(x)");
    for (size_t i = 0; i < PAP_COUNT(constants); i++)
        if (strcmp(token->text, constants[i].word) == 0) {
            token->kind = constants[i].kind;
            token->number = constants[i].number;
        }
    return PAP_OK;
}

pap_status pap_token_read(pap_arena *arena, const char *source, size_t at, pap_node *out,
                          pap_error *err)
{
    at += strspn(source + at, spaces);
    const char *text = source + at;
    *out = (pap_node){.kind = PAP_NODE_CALL, .text = "", .source = source, .start = at, .end = at};
    if (!*text)
        return PAP_OK;
    if (slip_at(text))
        return pap_node_fail(out, err, "%s", slip_at(text));
    if (is_digit(text[*text == '.']))
        return read_number(out, err);
    if (strchr("'\"`", *text))
        return read_quoted(arena, out, err);
    if (in_name(text))
        return read_word(arena, out, err);
    for (size_t i = 0; i < PAP_COUNT(punctuation); i++)
        if (starts_with(text, punctuation[i])) {
            out->text = strcmp(punctuation[i], "**") == 0 ? "^" : punctuation[i];
            out->end += strlen(punctuation[i]);
            return PAP_OK;
        }
    return pap_node_fail(out, err, "%s",
                         *text == '%' ? "write %% for a remainder; %/% and %in% are the other two"
                                      : "this character has no meaning here. An odd name goes in "
                                        "backticks, and text in quotes");
}

pap_status pap_token_read_level(pap_arena *arena, const char *source, size_t at, pap_node *out,
                                pap_error *err)
{
    at += strspn(source + at, spaces);
    size_t end = at + strcspn(source + at, "]");
    while (end > at && strchr(spaces, source[end - 1]))
        end--;
    *out = (pap_node){.kind = PAP_NODE_TEXT, .source = source, .start = at, .end = end};
    if (source[at] == '\'' || source[at] == '"')
        return read_quoted(arena, out, err);
    out->text = pap_node_text(arena, out);
    if (strcmp(out->text, "*") == 0)
        out->kind = PAP_NODE_NAME;
    return end > at ? PAP_OK : pap_node_fail(out, err, "a level is missing here");
}
