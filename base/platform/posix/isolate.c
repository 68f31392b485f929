#include "base/platform/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/platform/posix/descriptors.h"

static _Noreturn void be_sender(const pap_isolated_job *job, int pipe)
{
    const rlim_t seconds = (rlim_t)job->seconds;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(STDERR_FILENO);
    FILE *out = fdopen(pipe, "wb");
    if (out) {
        setvbuf(out, NULL, _IONBF, 0);
        job->send(job->parts, out);
    }
    _exit(0);
}

pap_status pap_isolate(const pap_isolated_job *job, pap_error *err)
{
    int ends[2];
    if (!pap_pipe_open(ends))
        return pap_fail(err, PAP_ESYSTEM, "cannot open a pipe: %s", strerror(errno));
#ifdef F_SETPIPE_SZ
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
#endif
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        be_sender(job, ends[1]);
    }
    FILE *in = child > 0 ? fdopen(ends[0], "rb") : NULL;
    pap_status status = in ? PAP_OK
                           : pap_fail(err, PAP_ESYSTEM, "cannot start a process to read %s: %s",
                                      job->source, strerror(errno));
    close(ends[1]);
    if (in) {
        status = job->receive(job->context, in, err);
        fclose(in);
    } else {
        close(ends[0]);
    }
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    return status;
}
