/* Dates, as days since 1970-01-01 in the Gregorian calendar. */
#ifndef PAP_CALENDAR_H
#define PAP_CALENDAR_H

#include <stdbool.h>

typedef struct {
    int year, month, day;
} pap_date;

/* For days within a few million of 1970. */
pap_date pap_date_of_day(int day);

/* Whether the format has only the fields %Y %y %m %d %b %B, and a year, a month and a day. */
bool pap_date_format_is_valid(const char *format);

/* Reads the start of the text as R's strptime does in the C locale, except that no digit may
 * follow: R would read 01/03/2019 under %y as a day of 2020. */
bool pap_date_read(const char *text, const char *format, double *day);

#endif
