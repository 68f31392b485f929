#include "data/expression/calendar.h"

#include <string.h>

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_in(int year, int month)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] + (month == 2 && is_leap(year));
}

/* Years are counted from a multiple of 400 that is early enough to keep them positive. */
static int first_day_of(int year)
{
    enum { SHIFT = 40000, DAYS_BEFORE_1970 = 15328862 };
    const int before = year + SHIFT - 1;
    return before * 365 + before / 4 - before / 100 + before / 400 - DAYS_BEFORE_1970;
}

pap_date pap_date_of_day(int day)
{
    pap_date date = {1972 + (int)(day / 365.2425), 1, 1};
    while (first_day_of(date.year) > day)
        date.year--;
    date.day += day - first_day_of(date.year);
    for (; date.day > days_in(date.year, date.month); date.month++)
        date.day -= days_in(date.year, date.month);
    return date;
}

bool pap_date_format_is_valid(const char *format)
{
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 2, '%'))
        if (!at[1] || !strchr("YymdbB", at[1]))
            return false;
    return (strstr(format, "%Y") || strstr(format, "%y")) && strstr(format, "%d") &&
           (strstr(format, "%m") || strstr(format, "%b") || strstr(format, "%B"));
}

/* These give the end of what they read, or NULL. */
static const char *read_digits(const char *text, int most, int *out)
{
    text += strspn(text, " ");
    int count = 0;
    for (*out = 0; count < most && text[count] >= '0' && text[count] <= '9'; count++)
        *out = *out * 10 + (text[count] - '0');
    return count ? text + count : NULL;
}

static const char *read_month_name(const char *text, int *out)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (*out = 1; *out <= 12; ++*out) {
        const char *name = names[*out - 1];
        size_t same = 0;
        while (name[same] && (text[same] | 32) == name[same])
            same++;
        if (same >= 3)
            return text + (name[same] ? 3 : same);
    }
    return NULL;
}

static const char *read_field(const char *text, char field, pap_date *date)
{
    if (field == 'b' || field == 'B')
        return read_month_name(text, &date->month);
    if (field == 'm' || field == 'd')
        return read_digits(text, 2, field == 'm' ? &date->month : &date->day);
    const char *end = read_digits(text, field == 'Y' ? 4 : 2, &date->year);
    if (field == 'y')
        date->year += date->year < 69 ? 2000 : 1900;
    /* R would take 01/03/20 for the year 20. */
    return !end || (field == 'Y' && date->year < 100) ? NULL : end;
}

bool pap_date_read(const char *text, const char *format, double *day)
{
    pap_date date = {0};
    for (; text && *format; format++)
        if (*format == '%')
            text = read_field(text, *++format, &date);
        else if (*format == ' ')
            text += strspn(text, " \t");
        else
            text = *text == *format ? text + 1 : NULL;
    if (!text || (*text >= '0' && *text <= '9') || date.month < 1 || date.month > 12 ||
        date.day < 1 || date.day > days_in(date.year, date.month))
        return false;
    *day = first_day_of(date.year) + date.day - 1;
    for (int month = 1; month < date.month; month++)
        *day += days_in(date.year, month);
    return true;
}
