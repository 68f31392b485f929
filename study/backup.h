/* A home as one zip file, to keep safe or to carry between a browser and the command line. */
#ifndef PAP_BACKUP_H
#define PAP_BACKUP_H

#include "registry/home.h"

/* What a backup holds. */
typedef struct {
    bool key, registry;
    size_t private_files;
} pap_backup_contents;

/* Writes a new file that only its owner may read. */
PAP_MUST_USE pap_status pap_backup_write(const pap_home *home, const char *path,
                                         pap_backup_contents *out, pap_error *err);

/* Adds to the home, and takes nothing from it. Another key or registry there is bad input. */
PAP_MUST_USE pap_status pap_backup_restore(const pap_home *home, const char *path,
                                           pap_backup_contents *out, pap_error *err);

#endif
