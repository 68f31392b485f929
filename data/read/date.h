/* Dates, as days since 1970-01-01 in the Gregorian calendar. A time of day is their fraction. */
#ifndef PAP_DATE_H
#define PAP_DATE_H

#include <stdbool.h>
#include <stdint.h>

enum { PAP_DAY_SECONDS = 86400 };

/* The days up to 1970 from where Stata and SAS start to count, and SPSS. */
enum { PAP_FROM_1960 = 3653, PAP_FROM_1582 = 141428 };

/* How a file counts time. */
typedef struct {
    double units;  /* in a day; 0 if the numbers are no dates */
    double origin; /* the number that stands for 1970-01-01 */
} pap_date_scale;

/* Days since 1970, or as Stata or SPSS counts. */
bool pap_date_scale_is_known(pap_date_scale scale);

typedef struct {
    char text[32];
} pap_date_text;

/* False if the calendar has no such day. */
bool pap_date_days(int year, int month, int day, int64_t *out);
void pap_date_split(int64_t days, int *year, int *month, int *day);

/* Reads the whole of 2020-05-01, or of that and a time such as " 14:30" or "T14:30:05.25Z". */
bool pap_date_parse(const char *text, double *days);

/* "2020-05-01", or "2020-05-01 14:30:05" if, to the nearest second, it is not midnight. */
pap_date_text pap_date_write(double days);

#endif
