/* SLEEF's `cinz` functions give the same bits on every processor, and logged plans rest on those
 * bits. Releases after 3 drop them, and the functions that remain fuse multiply-adds. */
#ifndef PAP_SLEEF_H
#define PAP_SLEEF_H

#include <sleef.h>

#if SLEEF_VERSION_MAJOR != 3
#error "pap needs SLEEF 3, whose cinz functions logged plans replay with. See docs/architecture.md"
#endif

#endif
