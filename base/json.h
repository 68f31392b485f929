/* JSON in and out, through Jansson. */
#ifndef PAP_JSON_H
#define PAP_JSON_H

#include <jansson.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/names.h"

/* Parses an object, refusing repeated keys. Errors name `source`, the line and the column. */
PAP_MUST_USE pap_status pap_json_parse(const char *text, size_t size, const char *source,
                                       json_t **out, pap_error *err);

/* The same for a file that a person wrote, which may open with a byte-order mark. */
PAP_MUST_USE pap_status pap_json_read(const char *path, size_t limit, json_t **out, pap_error *err);

typedef enum {
    PAP_JSON_COMPACT,
    PAP_JSON_INDENTED,
    PAP_JSON_SORTED /* compact with sorted keys: equal values give equal bytes */
} pap_json_style;

/* Appends the value. Its doubles round-trip. */
void pap_json_write(const json_t *value, pap_json_style style, pap_buffer *out);

/* Writes the value and a line end to a file, with pap_file_flags. */
PAP_MUST_USE pap_status pap_json_save(const char *path, const json_t *value, pap_json_style style,
                                      unsigned flags, pap_error *err);

/* A number, or null for NaN and the infinities; and an array of those. */
json_t *pap_json_number(double value);
json_t *pap_json_numbers(const double *values, size_t count);

/* A string, with U+FFFD for each byte above 127 if the text is not UTF-8; null for NULL. */
json_t *pap_json_string(const char *text);

/* A list of such strings. */
json_t *pap_texts_json(const pap_names *texts);

/* An object's member, or NULL, NaN or false where it is absent or of another type. */
const char *pap_json_text(const json_t *object, const char *key);
double pap_json_double(const json_t *object, const char *key);
bool pap_json_flag(const json_t *object, const char *key);

/* A member that is a whole number, or 0. */
size_t pap_json_count(const json_t *object, const char *key);

/* Whether the member is this string, and whether the array holds it. */
bool pap_json_is(const json_t *object, const char *key, const char *text);
bool pap_json_holds(const json_t *array, const char *text);

#endif
