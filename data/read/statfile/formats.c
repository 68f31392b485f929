#include "data/read/statfile/formats.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static pap_date_scale counted(double units, double days_to_1970)
{
    return (pap_date_scale){units, units * days_to_1970};
}

/* Whether a format such as DATE9. or ADATE10 has one of the names, which are parted by spaces. */
static bool is_named(const char *format, const char *names)
{
    size_t size = strcspn(format, ".");
    while (size && isdigit((unsigned char)format[size - 1]))
        size--;
    for (const char *at = names; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (length == size && strncasecmp(at, format, size) == 0)
            return true;
        at += length;
    }
    return false;
}

int pap_stata_version(const pap_input *input)
{
    static const char opening[] = "<stata_dta><header><release>";
    const size_t at = sizeof opening - 1;
    if (!pap_input_has(input, 0, opening) || input->size < at + 3)
        return input->size ? (unsigned char)*input->bytes : 0;
    const char *digits = input->bytes + at;
    return 100 * (digits[0] - '0') + 10 * (digits[1] - '0') + digits[2] - '0';
}

/* Before version 117, a Stata file opens with its version, its byte order and a 1. */
static bool is_stata(const pap_input *input)
{
    const char *head = input->bytes;
    return pap_input_has(input, 0, "<stata_dta>") ||
           (input->size > 3 && head[0] >= 104 && head[0] <= 115 && (head[1] == 1 || head[1] == 2) &&
            head[2] == 1);
}

/* Weeks, months and quarters stay the counts that they are. */
static pap_date_scale stata_dates(const char *format)
{
    format += strspn(format, "%-");
    if (*format == 'd' || strncmp(format, "td", 2) == 0)
        return counted(1, PAP_FROM_1960);
    return strncasecmp(format, "tc", 2) == 0 ? counted(PAP_DAY_SECONDS * 1000.0, PAP_FROM_1960)
                                             : (pap_date_scale){0};
}

static bool is_sav(const pap_input *input)
{
    return pap_input_has(input, 0, "$FL2") || pap_input_has(input, 0, "$FL3");
}

/* The signature is the 457th character, after five lines of 80 and their ends. */
static bool is_por(const pap_input *input)
{
    return pap_input_has(input, 456, "SPSSPORT") || pap_input_has(input, 461, "SPSSPORT") ||
           pap_input_has(input, 466, "SPSSPORT");
}

static pap_date_scale spss_dates(const char *format)
{
    return is_named(format, "DATE ADATE EDATE JDATE SDATE QYR MOYR WKYR DATETIME YMDHMS")
               ? counted(PAP_DAY_SECONDS, PAP_FROM_1582)
               : (pap_date_scale){0};
}

static bool is_sas7bdat(const pap_input *input)
{
    return pap_input_has(input, 12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf");
}

static bool is_xport(const pap_input *input)
{
    return pap_input_has(input, 0, "HEADER RECORD*******LIB");
}

bool pap_xport_is_cut(const pap_input *input)
{
    return is_xport(input) && input->size % 80 != 0;
}

static pap_date_scale sas_dates(const char *format)
{
    if (is_named(format, "DATETIME DATEAMPM DTDATE MDYAMPM NLDATM E8601DT B8601DT IS8601DT E8601DN "
                         "E8601DZ B8601DN B8601DZ"))
        return counted(PAP_DAY_SECONDS, PAP_FROM_1960);
    const bool by_order =
        strncasecmp(format, "YYMM", 4) == 0 || strncasecmp(format, "MMDDYY", 6) == 0 ||
        strncasecmp(format, "DDMMYY", 6) == 0 || strncasecmp(format, "MMYY", 4) == 0;
    return by_order || is_named(format, "DATE E8601DA B8601DA IS8601DA MONYY YYMON YYQ WEEKDATE "
                                        "WEEKDATX WORDDATE WORDDATX NLDATE EURDFDD JULIAN YEAR")
               ? counted(1, PAP_FROM_1960)
               : (pap_date_scale){0};
}

const pap_statfile_format pap_stata_format = {"a Stata file", is_stata, readstat_parse_dta,
                                              stata_dates, true};

const pap_statfile_format *pap_statfile_format_of(const pap_input *input)
{
    static const pap_statfile_format others[] = {
        {"an SPSS file", is_sav, readstat_parse_sav, spss_dates, true},
        {"an SPSS portable file", is_por, readstat_parse_por, spss_dates, true},
        {"a SAS file", is_sas7bdat, readstat_parse_sas7bdat, sas_dates, false},
        {"a SAS transport file", is_xport, readstat_parse_xport, sas_dates, false}};
    for (size_t i = 0; i < PAP_COUNT(others); i++)
        if (others[i].recognises(input))
            return &others[i];
    return is_stata(input) ? &pap_stata_format : NULL;
}
