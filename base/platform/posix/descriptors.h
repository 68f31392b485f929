/* Descriptors that no other program inherits. */
#ifndef PAP_POSIX_DESCRIPTORS_H
#define PAP_POSIX_DESCRIPTORS_H

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

#ifdef __APPLE__ /* it cannot make them so in one step */
static inline bool pap_pipe_open(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}
#else
static inline bool pap_pipe_open(int ends[2])
{
    return pipe2(ends, O_CLOEXEC) == 0;
}
#endif

#endif
