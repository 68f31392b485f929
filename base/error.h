/* Errors as values. A message names the file, the cell or key, and what to do. */
#ifndef PAP_ERROR_H
#define PAP_ERROR_H

#define PAP_MUST_USE __attribute__((warn_unused_result))
#define PAP_FORMAT(text, first) __attribute__((format(printf, text, first)))

/* Each value is also the program's exit status. */
typedef enum {
    PAP_OK = 0,
    PAP_REFUTED = 1,  /* something that was checked is false */
    PAP_EINPUT = 2,   /* bad input or usage; nothing was logged */
    PAP_UNPROVEN = 3, /* something could not be checked */
    PAP_ESYSTEM = 4   /* the environment failed: disk, memory, network */
} pap_status;

typedef struct {
    char message[2048];
} pap_error;

void pap_error_set(pap_error *err, const char *format, ...) PAP_FORMAT(2, 3);

/* Puts context, such as "plan.json: ", before the message. */
void pap_error_prefix(pap_error *err, const char *format, ...) PAP_FORMAT(2, 3);

/* These set or extend the message and yield `status`. They are macros so that static analysis
 * can follow the status. */
#define pap_fail(err, status, ...) (pap_error_set(err, __VA_ARGS__), (pap_status)(status))
#define pap_fail_in(err, status, ...) (pap_error_prefix(err, __VA_ARGS__), (pap_status)(status))

#endif
