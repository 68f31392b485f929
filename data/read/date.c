#include "data/read/date.h"

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

/* Years here start in March, so that a leap day is a year's last. 400 years make a cycle. */
enum { CYCLE_DAYS = 146097, DAYS_BEFORE_1970 = 719468 };

static int64_t days_before_year(int64_t year)
{
    return 365 * year + year / 4 - year / 100 + year / 400;
}

/* From March, every five months have 153 days. */
static int days_before_month(int month)
{
    return (153 * month + 2) / 5;
}

bool pap_date_days(int year, int month, int day, int64_t *out)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 0 || month < 1 || month > 12 || day < 1 ||
        day > lengths[month - 1] + (leap && month == 2))
        return false;
    *out = days_before_year((int64_t)year + 400 - (month < 3)) - CYCLE_DAYS +
           days_before_month((month + 9) % 12) + day - 1 - DAYS_BEFORE_1970;
    return true;
}

void pap_date_split(int64_t days, int *year, int *month, int *day)
{
    days += DAYS_BEFORE_1970;
    const int64_t cycles = days / CYCLE_DAYS - (days % CYCLE_DAYS < 0);
    days -= cycles * CYCLE_DAYS;
    int64_t years = days / 365;
    years -= days_before_year(years) > days;
    const int in_year = (int)(days - days_before_year(years)), months = (5 * in_year + 2) / 153;
    *day = in_year - days_before_month(months) + 1;
    *month = (months + 2) % 12 + 1;
    *year = (int)(400 * cycles + years + (*month < 3));
}

/* Reads the mark, unless it is 0, and so many digits. Gives NULL if they are not there, or if `at`
 * is NULL. */
static const char *digits_after(const char *at, char mark, int count, int *out)
{
    if (!at || (mark && *at++ != mark))
        return NULL;
    for (*out = 0; count--; at++) {
        if (*at < '0' || *at > '9')
            return NULL;
        *out = 10 * *out + (*at - '0');
    }
    return at;
}

/* Thousandths of a second are kept, as Stata keeps them. */
static const char *time_of_day(const char *at, int64_t *milliseconds)
{
    int hours = 0, minutes = 0, seconds = 0, thousandths = 0;
    at = digits_after(digits_after(at, 0, 2, &hours), ':', 2, &minutes);
    if (at && *at == ':')
        at = digits_after(at, ':', 2, &seconds);
    if (at && *at == '.')
        for (int worth = 100; *++at >= '0' && *at <= '9'; worth /= 10)
            thousandths += worth * (*at - '0');
    if (!at || hours > 23 || minutes > 59 || seconds > 60)
        return NULL;
    *milliseconds = ((hours * 60 + minutes) * 60 + seconds) * 1000 + thousandths;
    return at + (*at == 'Z');
}

bool pap_date_parse(const char *text, double *days)
{
    int year = 0, month = 0, day = 0;
    int64_t whole, milliseconds = 0;
    const char *at =
        digits_after(digits_after(digits_after(text, 0, 4, &year), '-', 2, &month), '-', 2, &day);
    if (at && (*at == ' ' || *at == 'T'))
        at = time_of_day(at + 1, &milliseconds);
    if (!at || *at || !pap_date_days(year, month, day, &whole))
        return false;
    *days = (double)(whole * PAP_DAY_SECONDS * 1000 + milliseconds) / (PAP_DAY_SECONDS * 1000.0);
    return true;
}

pap_date_text pap_date_write(double days)
{
    assert(fabs(days) < 1e8);
    const int64_t moment = (int64_t)round(days * PAP_DAY_SECONDS);
    const int seconds = (int)((moment % PAP_DAY_SECONDS + PAP_DAY_SECONDS) % PAP_DAY_SECONDS);
    int year, month, day;
    pap_date_split((moment - seconds) / PAP_DAY_SECONDS, &year, &month, &day);
    pap_date_text out;
    const int size = snprintf(out.text, sizeof out.text, "%04d-%02d-%02d", year, month, day);
    if (seconds)
        snprintf(out.text + size, sizeof out.text - (size_t)size, " %02d:%02d:%02d", seconds / 3600,
                 seconds / 60 % 60, seconds % 60);
    return out;
}

bool pap_date_scale_is_known(pap_date_scale scale)
{
    static const double known[][2] = {{1, 0},
                                      {1, PAP_FROM_1960},
                                      {1000.0 * PAP_DAY_SECONDS, PAP_FROM_1960},
                                      {PAP_DAY_SECONDS, PAP_FROM_1582}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (scale.units == known[i][0] && scale.origin == known[i][0] * known[i][1])
            return true;
    return false;
}
