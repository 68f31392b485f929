/* What Windows's C library lacks. The build includes it in every file. */
#ifndef PAP_WINDOWS_LIBC_H
#define PAP_WINDOWS_LIBC_H

#include <math.h>
#include <stddef.h>

/* MinGW's own go through the x87 unit, and through floats in the compiler's eyes. */
#undef isnan
#undef isinf
#undef isfinite
#undef isnormal
#undef signbit
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strsep(char **text, const char *separators);

#endif
