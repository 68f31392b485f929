#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pap_error_set(pap_error *err, const char *format, ...)
{
    pap_error fresh; /* an argument may be the old message */
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    memcpy(err->message, fresh.message, strlen(fresh.message) + 1);
}

void pap_error_prefix(pap_error *err, const char *format, ...)
{
    pap_error prefix;
    va_list args;
    va_start(args, format);
    vsnprintf(prefix.message, sizeof prefix.message, format, args);
    va_end(args);
    pap_error_set(err, "%s%s", prefix.message, err->message);
}
