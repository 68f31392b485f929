/* What `backup` and `restore` share. */
#ifndef PAP_API_BACKUPS_H
#define PAP_API_BACKUPS_H

#include "api/command.h"

/* Writes the home to the call's file, or restores it from there, and says what the file holds. */
PAP_MUST_USE pap_status pap_call_backup(pap_call *call, bool restores, pap_error *err);

#endif
