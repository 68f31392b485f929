#include "report/verdict/timeline.h"

#include <inttypes.h>

#include "study/history/timeline.h"

void pap_timeline_html(const pap_history *history, bool anonymous, pap_html *html)
{
    pap_arena arena = {0};
    const pap_event *events = pap_timeline(&arena, history);
    pap_html_open(html, "ol", "timeline");
    for (const pap_event *event = events; event < events + history->study->entries.count; event++) {
        const char *time = event->entry->time.text;
        pap_html_open(html, "li", NULL);
        pap_html_open(html, "div", "muted");
        if (anonymous)
            pap_html_text(html, "Step %td", event - events + 1);
        else
            pap_html_text(html, "%.10s %.5s UTC\nEntry %" PRIu64, time, time + sizeof "2027-01-31",
                          event->entry->index);
        pap_html_text(html, ", %s", event->who);
        pap_html_close(html);
        pap_html_open(html, "div", NULL);
        pap_html_element(html, "div", "prose", "%s",
                         anonymous ? pap_kinds[event->entry->statement.kind] : event->what);
        for (size_t k = 0; !anonymous && k < event->changes.count; k++)
            pap_html_element(html, "div", "muted", "%s", event->changes.items[k]);
        pap_html_close(html);
        pap_html_close(html);
    }
    pap_html_close(html);
    pap_arena_free(&arena);
}
