#include "data/expression/function.h"

static const pap_function *const tables[] = {pap_row_functions, pap_summary_functions,
                                             pap_text_functions, pap_order_functions};

/* Stata's functions, and those of R that have a plain spelling here. */
static const char *const spellings[][2] = {
    {"cond", "ifelse(test, yes, no)"},
    {"if_else", "ifelse(test, yes, no)"},
    {"fifelse", "ifelse(test, yes, no)"},
    {"if", "ifelse(test, yes, no)"},
    {"inlist", "x %in% c(1, 2, 3)"},
    {"inrange", "between(x, low, high)"},
    {"missing", "is.na(x)"},
    {"mi", "is.na(x)"},
    {"replace_na", "coalesce(x, value)"},
    {"recode", "case_when(x == 1 ~ a, x == 2 ~ b, .default = x)"},
    {"case_match", "case_when(x == 1 ~ a, x == 2 ~ b, .default = x)"},
    {"cut", "findInterval(x, c(0, 10, 20))"},
    {"irecode", "findInterval(x, c(0, 10, 20))"},
    {"ln", "log(x)"},
    {"log10", "log(x, 10)"},
    {"log2", "log(x, 2)"},
    {"ceil", "ceiling(x)"},
    {"int", "floor(x), or ceiling(x) below 0"},
    {"trunc", "floor(x), or ceiling(x) below 0"},
    {"as.integer", "as.numeric(x), with floor if need be"},
    {"sign", "(x > 0) - (x < 0)"},
    {"mod", "x %% y"},
    {"rowmean", "rowMeans(cbind(a, b), na.rm = TRUE)"},
    {"rowtotal", "rowSums(cbind(a, b), na.rm = TRUE)"},
    {"rowmin", "pmin(a, b, na.rm = TRUE)"},
    {"rowmax", "pmax(a, b, na.rm = TRUE)"},
    {"rowmiss", "rowSums(cbind(is.na(a), is.na(b)))"},
    {"rownonmiss", "rowSums(cbind(!is.na(a), !is.na(b)))"},
    {"total", "sum(x, na.rm = TRUE)"},
    {"count", "sum(!is.na(x)), or n() for the rows"},
    {"length", "n(), or sum(condition)"},
    {"pctile", "quantile(x, 0.5, na.rm = TRUE)"},
    {"std", "(x - mean(x, na.rm = TRUE)) / sd(x, na.rm = TRUE)"},
    {"scale", "(x - mean(x, na.rm = TRUE)) / sd(x, na.rm = TRUE)"},
    {"real", "as.numeric(x)"},
    {"string", "as.character(x)"},
    {"strlen", "nchar(x)"},
    {"lower", "tolower(x)"},
    {"strlower", "tolower(x)"},
    {"upper", "toupper(x)"},
    {"strupper", "toupper(x)"},
    {"trim", "trimws(x)"},
    {"strtrim", "trimws(x)"},
    {"date", "as.Date(x, '%d/%m/%Y')"},
    {"as_factor", "label(x)"},
    {"factor", "the column itself, and list it in data.categorical"}};

/* Calls that mean something only as another's argument. */
static const char *const places[][2] = {
    {"c", "a list goes after %in%, or in match or findInterval. For several columns write "
          "rowMeans(cbind(a, b)) or pmax(a, b)"},
    {":", "a range goes after %in%, or in match or findInterval"},
    {"cbind", "cbind goes in rowMeans or rowSums"},
    {"~", "~ goes in case_when. For \"not\" write !"},
    {"$", "write the column's name alone. Another table's columns come by a join"}};

const pap_function *pap_function_find(const char *name)
{
    for (size_t i = 0; i < PAP_COUNT(tables); i++)
        for (const pap_function *function = tables[i]; function->name; function++)
            if (strcmp(function->name, name) == 0)
                return function;
    return NULL;
}

bool pap_node_spans_rows(const pap_node *node)
{
    const pap_function *function =
        node->kind == PAP_NODE_CALL ? pap_function_find(node->text) : NULL;
    return function && function->reach != PAP_BY_ROW;
}

static const char *advice(pap_arena *arena, const char *name)
{
    for (size_t i = 0; i < PAP_COUNT(spellings); i++)
        if (strcmp(spellings[i][0], name) == 0)
            return pap_arena_printf(arena, "Write %s", spellings[i][1]);
    pap_names names = {0};
    for (size_t i = 0; i < PAP_COUNT(tables); i++)
        for (const pap_function *function = tables[i]; function->name; function++)
            if (*function->name >= 'a' && *function->name <= 'z')
                pap_names_add(arena, &names, function->name);
    return pap_names_nearest(&names, name)
               ? pap_names_advice(arena, &names, name)
               : pap_arena_printf(arena, "Choose from: %s", pap_names_join(arena, &names));
}

void pap_function_refuse(const pap_node *call, pap_error *err)
{
    for (size_t i = 0; i < PAP_COUNT(places); i++)
        if (pap_node_calls(call, places[i][0])) {
            pap_node_error(call, err, "%s", places[i][1]);
            return;
        }
    pap_arena arena = {0};
    pap_node_error(call, err, "there is no function \"%.100s\". %s", call->text,
                   advice(&arena, call->text));
    pap_arena_free(&arena);
}
