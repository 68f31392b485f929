/* Functions of text and dates. Each is worked out once for each distinct set of arguments. */
#include "data/expression/function.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "data/expression/calendar.h"

/* One set of arguments, and what it gives. */
typedef struct {
    const pap_application *call;
    pap_operand *const *operands;
    size_t count;
    double *values;
    pap_arena *arena;
    const char *text;   /* starts as NULL, which is missing */
    double number;      /* likewise NaN */
    const char *advice; /* set if the first argument is refused */
} text_case;

static const char *text_of(const text_case *one, size_t index)
{
    return pap_series_text(&one->call->evaluation->scratch, &one->operands[index]->series,
                           one->values[index]);
}

static void give_part(text_case *one, const char *start, size_t size)
{
    one->text = pap_arena_printf(one->arena, "%.*s", (int)size, start);
}

/* The start of the character after `count` others. */
static const char *skip_characters(const char *text, double count)
{
    for (size_t done = 0; *text && (double)done + 1 <= count; done++)
        do
            text++;
        while (((unsigned char)*text & 0xC0) == 0x80);
    return text;
}

/* The separator is the last operand. */
static void paste(text_case *one)
{
    pap_buffer joined = {0};
    const char *separator = text_of(one, one->count - 1);
    for (size_t i = 0; i + 1 < one->count; i++) {
        const char *text = text_of(one, i);
        pap_buffer_puts(&joined, i && separator ? separator : "");
        pap_buffer_puts(&joined, text ? text : "NA");
    }
    if (joined.size > PAP_MAX_EXPRESSION_BYTES)
        one->advice = "gives text of more than 100000 bytes, which is the limit";
    else
        give_part(one, pap_buffer_text(&joined), joined.size);
    pap_buffer_free(&joined);
}

static void change_case(text_case *one, char from, char to)
{
    char *text = pap_arena_printf(one->arena, "%s", text_of(one, 0));
    for (char *at = text; *at; at++)
        if (*at >= from && *at < from + 26)
            *at = (char)(*at - from + to);
    one->text = text;
}

static void lower_case(text_case *one)
{
    change_case(one, 'A', 'a');
}

static void upper_case(text_case *one)
{
    change_case(one, 'a', 'A');
}

static void trim(text_case *one)
{
    const char *text = text_of(one, 0);
    text += strspn(text, " \t\r\n");
    size_t size = strlen(text);
    while (size && strchr(" \t\r\n", text[size - 1]))
        size--;
    give_part(one, text, size);
}

static void substring(text_case *one)
{
    const double start = fmax(floor(one->values[1]), 1), stop = floor(one->values[2]);
    const char *first = skip_characters(text_of(one, 0), start - 1);
    give_part(one, first, (size_t)(skip_characters(first, stop - start + 1) - first));
}

static void count_characters(text_case *one)
{
    one->number = 0;
    for (const char *at = text_of(one, 0); *at; at = skip_characters(at, 1))
        one->number++;
}

static void starts_with(text_case *one)
{
    const char *prefix = text_of(one, 1);
    one->number = strncmp(text_of(one, 0), prefix, strlen(prefix)) == 0;
}

static void ends_with(text_case *one)
{
    const char *text = text_of(one, 0), *suffix = text_of(one, 1);
    one->number =
        strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

static void as_text(text_case *one)
{
    one->text = pap_series_text(one->arena, &one->operands[0]->series, one->values[0]);
}

/* A value with no label is its own, as in Stata's tables and haven. */
static void label(text_case *one)
{
    const pap_series *x = &one->operands[0]->series;
    for (size_t i = 0; i < x->value_label_count; i++)
        if (x->value_labels[i].value == one->values[0])
            one->text = x->value_labels[i].text;
    if (!x->value_label_count && x->type != PAP_TYPE_TEXT)
        one->advice = "has no label, nor has any value of its column. Labels come from Stata and "
                      "SPSS files; elsewhere, use case_when";
    if (!one->text)
        as_text(one);
}

static void as_number(text_case *one)
{
    if (!pap_text_number(text_of(one, 0), &one->number))
        one->advice = "is not a number. Mend the cell, list it as missing, or use na_if first";
}

/* A number is a date already, unless the format is one of digits alone, as for 20200501. */
static void as_date(text_case *one)
{
    const char *format = one->count > 1 ? text_of(one, 1) : NULL;
    if (one->operands[0]->series.type != PAP_TYPE_TEXT &&
        !(format && !format[strspn(format, "%Yymd")])) {
        one->number = floor(one->values[0]);
        return;
    }
    const char *text = text_of(one, 0);
    if (*text && (format ? !pap_date_read(text, format, &one->number)
                         : !pap_date_read(text, "%Y-%m-%d", &one->number) &&
                               !pap_date_read(text, "%Y/%m/%d", &one->number)))
        one->advice = format ? "is not a date in that format. Mend the cell, or the format"
                             : "is not a date like 2020-05-01. Give its format, as '%d/%m/%Y'";
}

static pap_date date_of(text_case *one)
{
    if (one->operands[0]->series.type == PAP_TYPE_TEXT)
        as_date(one);
    const double day = isnan(one->number) ? floor(one->values[0]) : one->number;
    if (!(fabs(day) < 3e6))
        one->advice = "is not a date: no year has that many days since 1970";
    return pap_date_of_day(one->advice ? 0 : (int)day);
}

static void year(text_case *one)
{
    one->number = date_of(one).year;
}

static void month(text_case *one)
{
    one->number = date_of(one).month;
}

static const struct {
    void (*work)(text_case *one);
    pap_type gives;
} workers[] = {{paste, PAP_TYPE_TEXT},          {lower_case, PAP_TYPE_TEXT},
               {upper_case, PAP_TYPE_TEXT},     {trim, PAP_TYPE_TEXT},
               {substring, PAP_TYPE_TEXT},      {count_characters, PAP_TYPE_NUMBER},
               {starts_with, PAP_TYPE_LOGICAL}, {ends_with, PAP_TYPE_LOGICAL},
               {as_text, PAP_TYPE_TEXT},        {label, PAP_TYPE_TEXT},
               {as_number, PAP_TYPE_NUMBER},    {as_date, PAP_TYPE_NUMBER},
               {year, PAP_TYPE_NUMBER},         {month, PAP_TYPE_NUMBER}};

/* Their places in that table. */
enum {
    PASTE,
    LOWER,
    UPPER,
    TRIM,
    SUBSTRING,
    LENGTH,
    STARTS,
    ENDS,
    AS_TEXT,
    LABEL,
    AS_NUMBER,
    AS_DATE,
    YEAR,
    MONTH
};

/* A missing argument gives a missing result, except in paste. */
static void work_out(text_case *one)
{
    const int variant = one->call->function->variant;
    bool whole = true;
    for (size_t i = 0; i < one->count; i++)
        whole = whole && !isnan(one->values[i]);
    one->text = NULL;
    one->number = NAN;
    if (whole || variant == PASTE)
        workers[variant].work(one);
}

static pap_operand *map_cases(pap_application *call, pap_operand *const *operands, size_t count)
{
    pap_evaluation *evaluation = call->evaluation;
    pap_arena *scratch = &evaluation->scratch;
    pap_operand *result =
        pap_operand_new(evaluation, call->node,
                        (pap_series){.type = workers[call->function->variant].gives}, PAP_FOR_ALL);
    for (size_t i = 0; i < count; i++) {
        result->extent =
            operands[i]->extent > result->extent ? operands[i]->extent : result->extent;
        result->subset = operands[i]->subset ? operands[i]->subset : result->subset;
    }
    const double **keys = PAP_NEW(scratch, const double *, count);
    size_t key_count = 0;
    for (size_t i = 0; i < count; i++)
        if (operands[i]->extent != PAP_FOR_ALL)
            keys[key_count++] = pap_operand_values(evaluation, operands[i], result->extent);
    const size_t size = pap_extent_size(evaluation, result->extent);
    const pap_groups cases = pap_groups_find(scratch, keys, key_count, size);

    text_case one = {call, operands, count, PAP_NEW(scratch, double, count),
                     .arena = evaluation->texts};
    const char **texts = PAP_NEW(scratch, const char *, cases.count);
    double *answers = PAP_NEW(scratch, double, cases.count);
    for (size_t at = 0; at < cases.count; at++) {
        for (size_t i = 0, key = 0; i < count; i++) {
            const double value = operands[i]->extent == PAP_FOR_ALL ? *operands[i]->series.values
                                                                    : keys[key++][cases.first[at]];
            one.values[i] = isnan(value) ? NAN : value + 0.0;
        }
        work_out(&one);
        if (one.advice)
            return pap_call_refuse(call, call->node, "%s\"%.80s\" %s",
                                   pap_operand_place(evaluation, operands[0], cases.first[at]),
                                   text_of(&one, 0) ? text_of(&one, 0) : "NA", one.advice);
        texts[at] = one.text;
        answers[at] = one.number;
    }
    if (result->series.type == PAP_TYPE_TEXT)
        answers = pap_series_set_levels(scratch, texts, cases.count, &result->series);
    double *values = PAP_NEW(scratch, double, size);
    for (size_t i = 0; i < size; i++)
        values[i] = answers[cases.of_row[i]];
    result->series.values = values;
    return result;
}

static pap_operand *of_given(pap_application *call)
{
    size_t count = 0;
    while (count < PAP_MOST_PARAMETERS && call->given[count])
        count++;
    return map_cases(call, call->given, count);
}

/* Otherwise tolower(consent) == 'yes' would be false for everyone, unseen. */
static pap_operand *of_text(pap_application *call)
{
    pap_operand *x = call->given[0];
    const size_t size =
        x->series.type == PAP_TYPE_TEXT ? 0 : pap_extent_size(call->evaluation, x->extent);
    const double *values = size ? pap_operand_values(call->evaluation, x, x->extent) : NULL;
    for (size_t i = 0; i < size; i++)
        if (!isnan(values[i]))
            return pap_call_refuse(call, x->node,
                                   "this is numbers, not text. A column of yes and no is read as 1 "
                                   "and 0: compare it with 1, or list it in the source's \"text\"");
    return of_given(call);
}

static pap_operand *join_texts(pap_application *call)
{
    const size_t count = call->item_count;
    pap_operand **operands = PAP_NEW(&call->evaluation->scratch, pap_operand *, count + 1);
    memcpy(operands, call->items, count * sizeof(pap_operand *));
    operands[count] = call->given[1];
    if (!operands[count])
        operands[count] = pap_operand_text(call->evaluation, call->node,
                                           strcmp(call->function->name, "paste") == 0 ? " " : "");
    return map_cases(call, operands, count + 1);
}

static pap_operand *to_number(pap_application *call)
{
    if (call->given[0]->series.type == PAP_TYPE_TEXT)
        return of_given(call);
    return pap_operand_apply(call->evaluation, call->node,
                             (pap_operation_spec){PAP_OP_SAME, .count = 1}, call->given,
                             (pap_series){.type = PAP_TYPE_NUMBER});
}

static pap_operand *to_date(pap_application *call)
{
    const pap_operand *format = call->given[1];
    const char *text = format ? pap_series_text(&call->evaluation->scratch, &format->series,
                                                *format->series.values)
                              : NULL;
    if (format && !(text && pap_date_format_is_valid(text)))
        return pap_call_refuse(call, format->node,
                               "a format has a year (%%Y or %%y), a month (%%m, %%b or %%B) and a "
                               "day (%%d), and no other field. A time after them is ignored");
    return of_given(call);
}

#define OF_ONE(name, apply, variant)                                                               \
    {                                                                                              \
        name, {{"x", 0}}, apply, variant, PAP_BY_ROW                                               \
    }

const pap_function pap_text_functions[] = {
    {"paste",
     {{"...", PAP_TAKES_MANY}, {"sep", PAP_TAKES_KEYWORD | PAP_TAKES_CONSTANT}},
     join_texts,
     PASTE,
     PAP_BY_ROW},
    {"paste0", {{"...", PAP_TAKES_MANY}}, join_texts, PASTE, PAP_BY_ROW},
    OF_ONE("tolower", of_text, LOWER),
    OF_ONE("toupper", of_text, UPPER),
    OF_ONE("trimws", of_given, TRIM),
    {"substr",
     {{"x", 0}, {"start", PAP_TAKES_NUMBER}, {"stop", PAP_TAKES_NUMBER}},
     of_given,
     SUBSTRING,
     PAP_BY_ROW},
    OF_ONE("nchar", of_given, LENGTH),
    {"startsWith", {{"x", 0}, {"prefix", 0}}, of_given, STARTS, PAP_BY_ROW},
    {"endsWith", {{"x", 0}, {"suffix", 0}}, of_given, ENDS, PAP_BY_ROW},
    OF_ONE("as.character", of_given, AS_TEXT),
    OF_ONE("label", of_given, LABEL),
    OF_ONE("as.numeric", to_number, AS_NUMBER),
    {"as.Date",
     {{"x", 0}, {"format", PAP_TAKES_OPTIONAL | PAP_TAKES_CONSTANT}},
     to_date,
     AS_DATE,
     PAP_BY_ROW},
    OF_ONE("year", of_given, YEAR),
    OF_ONE("month", of_given, MONTH),
    {0}};
