#include "tests/support/browser.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120 };

static struct {
    pid_t process;
    FILE *commands, *answers;
    const char *session;
    int sent;
    bool loaded;
    pap_buffer complaints;
} browser;

static json_t *next_message(void)
{
    char *text = NULL;
    size_t size = 0;
    alarm(PATIENCE_SECONDS);
    if (getdelim(&text, &size, '\0', browser.answers) < 0)
        fail_msg("Chromium ended: %s", read_text("browser.log"));
    alarm(0);
    json_t *message = keep(json_loads(text, 0, NULL));
    free(text);
    browser.loaded |= pap_json_is(message, "method", "Page.loadEventFired");
    if (pap_json_is(message, "method", "Log.entryAdded"))
        pap_buffer_item(&browser.complaints, "\n", "%s", text_at(message, "params.entry.text"));
    return message;
}

/* Takes the parameters, which may be NULL, and gives the result. */
static json_t *call(const char *method, json_t *parameters)
{
    json_t *command = keep(json_pack("{si ss so* ss*}", "id", ++browser.sent, "method", method,
                                     "params", parameters, "sessionId", browser.session));
    json_dumpf(command, browser.commands, JSON_COMPACT);
    fputc('\0', browser.commands);
    fflush(browser.commands);
    json_t *message = next_message();
    while (pap_json_count(message, "id") != (size_t)browser.sent)
        message = next_message();
    if (json_at(message, "error"))
        fail_msg("%s: %s", method, text_at(message, "error.message"));
    return json_at(message, "result");
}

void browser_start(void)
{
    int in[2], out[2];
    assert_int_equal(pipe2(in, O_CLOEXEC), 0);
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    browser.process = fork();
    if (browser.process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        /* Its sandbox refuses to start as root, as in a container. */
        execl("/bin/sh", "sh", "-c",
              "HOME=$PWD exec chromium --headless --no-sandbox --disable-gpu --no-proxy-server "
              "--disable-dev-shm-usage --disable-background-networking --disable-component-update "
              "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir=profile "
              "--remote-debugging-pipe about:blank 3<&0 4>&1 </dev/null >browser.log 2>&1",
              (char *)NULL);
        _exit(127);
    }
    close(in[0]);
    close(out[1]);
    browser.commands = fdopen(in[1], "w");
    browser.answers = fdopen(out[0], "r");
    const char *target =
        text_at(call("Target.createTarget", json_pack("{ss}", "url", "about:blank")), "targetId");
    browser.session = text_at(
        call("Target.attachToTarget", json_pack("{sssb}", "targetId", target, "flatten", true)),
        "sessionId");
    browser_ask("new Promise(done => document.readyState == 'complete' ? done(1) : onload = done)");
    call("Page.enable", NULL);
    call("Log.enable", NULL);
}

void browser_stop(void)
{
    browser.session = NULL;
    call("Browser.close", NULL);
    waitpid(browser.process, NULL, 0);
    fclose(browser.commands);
    fclose(browser.answers);
    pap_buffer_free(&browser.complaints);
}

static void leave_by(const char *method, json_t *parameters)
{
    pap_buffer_free(&browser.complaints);
    browser.loaded = false;
    call(method, parameters);
    while (!browser.loaded)
        next_message();
}

void browser_open(const char *address, int width, const char *medium)
{
    char *folder = getcwd(NULL, 0);
    if (!strstr(address, "://"))
        address = pap_arena_printf(&test_arena, "file://%s/%s", folder, address);
    free(folder);
    call("Emulation.setDeviceMetricsOverride",
         json_pack("{sisisisb}", "width", width, "height", 800, "deviceScaleFactor", 1, "mobile",
                   false));
    call("Emulation.setEmulatedMedia", json_pack("{ss}", "media", medium));
    leave_by("Page.navigate", json_pack("{ss}", "url", address));
}

json_t *browser_ask(const char *expression)
{
    json_t *result =
        call("Runtime.evaluate", json_pack("{sssbsb}", "expression", expression, "returnByValue",
                                           true, "awaitPromise", true));
    if (json_at(result, "exceptionDetails"))
        fail_msg("%s: %s", expression, text_at(result, "result.description"));
    return json_at(result, "result.value");
}

const char *browser_text(const char *expression)
{
    const char *text = json_string_value(browser_ask(expression));
    assert_non_null(text);
    return text;
}

void browser_insist(const char *format, ...)
{
    pap_buffer expression = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&expression, format, args);
    va_end(args);
    if (!json_is_true(browser_ask(expression.data)))
        fail_msg("%s: %s", browser_text("location.href + ', ' + innerWidth + ' wide'"),
                 expression.data);
    pap_buffer_free(&expression);
}

void browser_look_at(const char *address, const char *shown)
{
    static const struct {
        int width;
        const char *medium;
    } views[] = {{1280, "screen"}, {320, "screen"}, {700, "print"}};
    for (size_t i = 0; i < PAP_COUNT(views); i++) {
        browser_open(address, views[i].width, views[i].medium);
        assert_string_equal(browser_complaints(), "");
        assert_contains(browser_text("document.body.textContent"), shown);
        browser_ask("document.querySelectorAll('details').forEach(fold => fold.open = true)");
        browser_insist("getComputedStyle(document.body).margin == '0px'");
        browser_insist("document.documentElement.scrollWidth <= innerWidth");
        browser_insist("!document.querySelector('script, img, [onerror], [style]')");
        browser_insist("!performance.getEntriesByType('resource').length");
        browser_insist("[...document.querySelectorAll('a[href^=\"#\"]')]"
                       ".every(link => document.querySelector(link.hash))");
        if (strcmp(views[i].medium, "print") == 0)
            browser_insist(
                "[...document.querySelectorAll('nav, form')].every(e => !e.offsetParent)");
    }
}

void browser_follow(const char *expression)
{
    leave_by("Runtime.evaluate", json_pack("{ss}", "expression", expression));
}

const char *browser_complaints(void)
{
    return pap_buffer_text(&browser.complaints);
}
