/* Markdown, which cmark-gfm turns into the HTML that it stands for. */
#include "data/paper/formats.h"

#include <cmark-gfm-core-extensions.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

pap_status pap_paper_read_markdown(const pap_buffer *bytes, pap_blocks *blocks, pap_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, cmark_gfm_core_extensions_ensure_registered);

    /* "Unsafe" keeps tables that are written in HTML. Nothing is shown or run. */
    const int options = CMARK_OPT_UNSAFE | CMARK_OPT_FOOTNOTES;
    cmark_parser *parser = cmark_parser_new(options);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, pap_buffer_text(bytes), bytes->size);
    cmark_node *document = cmark_parser_finish(parser);
    pap_buffer html = {0};
    html.data = cmark_render_html(document, options, cmark_parser_get_syntax_extensions(parser));
    html.size = strlen(html.data);
    cmark_node_free(document);
    cmark_parser_free(parser);
    const pap_status status = pap_paper_read_html(&html, blocks, err);
    free(html.data);
    return status;
}
