/* Finds a table's header among its first rows, and the requested columns in the header. */
#ifndef PAP_HEADER_H
#define PAP_HEADER_H

#include "data/read/sheet.h"

/* The header is sought in this many rows that are not empty. */
enum { PAP_HEADER_ROWS = 50 };

/* Adds a row's next cell, trimmed and copied. */
void pap_header_add(pap_arena *arena, pap_names *row, pap_span cell);
size_t pap_header_filled(const pap_names *row);

/* Whether most of its cells are numbers. */
bool pap_header_is_data(const pap_names *row);

/* The number of requests that a row's cells name. `*complete` says whether that is enough for the
 * row to be the header, whatever follows. */
size_t pap_header_matches(const pap_table_request *request, const pap_names *row, bool *complete);

/* The header's place among `count` rows, at least one: the first that is complete, or else the one
 * that matches most, or else the first that is too wide for a title. */
size_t pap_header_choose(const pap_table_request *request, const pap_names *rows, size_t count);

/* Gives the sheet its columns. Names match whatever their letter case and spaces. */
PAP_MUST_USE pap_status pap_header_bind(pap_sheet *sheet, const pap_names *header, pap_error *err);

#endif
