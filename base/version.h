#ifndef PAP_VERSION_H
#define PAP_VERSION_H

#define PAP_VERSION "0.1.0"

#endif
