#include "data/read/statfile/faults.h"

/* A strL opens with "GSO" and a variable and a row, and then 129 if it is binary. */
static bool has_binary_strl(const pap_input *input)
{
    const size_t type = pap_stata_version(input) == 117 ? 11 : 15;
    const char *end = input->bytes + input->size;
    for (const char *at = input->bytes; (at = memchr(at, 'G', (size_t)(end - at))); at++) {
        const size_t offset = (size_t)(at - input->bytes);
        if (pap_input_has(input, offset, "GSO") && pap_input_has(input, offset + type, "\x81"))
            return true;
    }
    return false;
}

static const char *stata_limit(const pap_input *input, readstat_error_t code)
{
    static const char closing[] = "</stata_dta>";
    if (input->size < sizeof closing ||
        !pap_input_has(input, input->size - strlen(closing), closing))
        return NULL;
    if (pap_stata_version(input) > 119)
        return "is in a Stata format past 119, as files with alias variables are. Use `frunalias`, "
               "or `saveold, version(14)`";
    if (has_binary_strl(input))
        return "has a strL of binary data, which cannot be read. Drop that variable";
    return code == READSTAT_ERROR_MALLOC
               ? "is past a limit for Stata files: 52,000 variables, 1,600,000 strLs, or 16 MB in "
                 "one row, strL or set of labels. Keep the variables that you use"
               : NULL;
}

pap_status pap_statfile_ended(const pap_statfile_stream *stream, uint64_t word, pap_error *err)
{
    const char *source = stream->stream.sheet->table->source;
    const readstat_error_t code =
        pap_word_is(word, PAP_WORD_END) ? (uint16_t)word : READSTAT_ERROR_PARSE;
    if (code == READSTAT_OK)
        return PAP_OK;
    const char *limit =
        stream->format == &pap_stata_format ? stata_limit(stream->stream.out.input, code) : NULL;
    if (code == READSTAT_ERROR_UNSUPPORTED_CHARSET ||
        code == READSTAT_ERROR_UNSUPPORTED_COMPRESSION)
        limit = "has an encoding or a compression that cannot be read. Save it again in UTF-8, "
                "without compression";
    if (limit)
        return pap_fail(err, PAP_EINPUT, "%s %s, or export it as CSV", source, limit);
    return pap_fail(err, PAP_EINPUT,
                    "%s is damaged or cut short, and cannot be read as %s (%s). Copy it again, or "
                    "save it again",
                    source, stream->format->name, readstat_error_message(code));
}
