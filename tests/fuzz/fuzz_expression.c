/* Any text is refused, or is an expression that a small table evaluates or refuses. */
#include <string.h>

#include "data/expression/columns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char cells[] = "x,y,s\n1,,a\n2.5,-3,b\n0,1e90,\n4,7,2020-05-01\n";
    static pap_table *table;
    pap_error err;
    if (!table && pap_table_parse(cells, strlen(cells), "table.csv",
                                  &(pap_table_request){.lenient = true}, &table, &err) != PAP_OK)
        __builtin_trap();
    pap_arena arena = {0};
    const char *text = pap_arena_printf(&arena, "%.*s", (int)size, size ? (const char *)data : "");
    const pap_node *node;
    pap_column column;
    for (pap_syntax syntax = PAP_SYNTAX_R; syntax <= PAP_SYNTAX_TERM; syntax++)
        if (pap_expression_parse(&arena, text, syntax, &node, &err) == PAP_OK &&
            syntax == PAP_SYNTAX_R && pap_expression_check(node, &err) == PAP_OK &&
            pap_table_evaluate(table, node, PAP_WANT_VALUES, &arena, &column, &err) == PAP_OK &&
            column.missing > table->rows)
            __builtin_trap();
    pap_arena_free(&arena);
    return 0;
}
