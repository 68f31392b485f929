/* Elementary functions with the same bits on every system. The C library's own differ in the last
 * place between systems, and even between processors. */
#ifndef PAP_ELEMENTARY_H
#define PAP_ELEMENTARY_H

#include "base/sleef.h"

#define pap_exp Sleef_cinz_expd1_u10purec
#define pap_expm1 Sleef_cinz_expm1d1_u10purec
#define pap_log Sleef_cinz_logd1_u10purec
#define pap_log1p Sleef_cinz_log1pd1_u10purec
#define pap_pow Sleef_cinz_powd1_u10purec
#define pap_erfc Sleef_cinz_erfcd1_u15purec
#define pap_cos Sleef_cinz_cosd1_u10purec
#define pap_acos Sleef_cinz_acosd1_u10purec

#endif
