/* What a workbook's sheets share: their list, the strings, and the number formats. */
#ifndef PAP_EXCEL_WORKBOOK_H
#define PAP_EXCEL_WORKBOOK_H

#include "data/read/input.h"
#include "data/read/sheet.h"
#include "data/zip/xml.h"

typedef struct {
    bool date; /* it shows a date, a time, or both */
    bool time; /* it shows only a time of day, or a duration */
    bool percent;
    int decimals; /* that it always shows */
} pap_number_format;

typedef struct {
    pap_zip package;
    pap_names titles, parts; /* of each worksheet that is visible, or named */
    pap_buffer strings;      /* the shared strings, each with its NUL */
    pap_buffer offsets;      /* a size_t each, into `strings` */
    pap_buffer formats;      /* a pap_number_format for each style */
    bool uncalculated;       /* its writer left the formulas for a spreadsheet to work out */
    bool old;                /* see pap_sheet_is_old */
    bool from_1904;          /* the first year of its dates */
    pap_arena arena;
} pap_workbook;

/* Release it with pap_workbook_free, whatever the status. */
PAP_MUST_USE pap_status pap_workbook_open(const pap_sheet *sheet, const pap_input *input,
                                          pap_workbook *out, pap_error *err);
void pap_workbook_free(pap_workbook *book);

/* NULL if there is no such string. */
const char *pap_workbook_string(const pap_workbook *book, size_t index);
pap_number_format pap_workbook_format(const pap_workbook *book, size_t style);

/* Turns escapes such as _x000D_ into their characters (ECMA-376, part 1, 22.9.2.19). */
void pap_workbook_unescape(const pap_workbook *book, pap_buffer *text);

/* Follows the elements of a string, shared or in its cell, keeping the text of its runs and leaving
 * out its phonetic guides. */
void pap_string_element(pap_xml *xml, const char *name, bool opens, bool *phonetic);

#endif
