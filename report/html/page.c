#include "report/html/page.h"

#include "base/digest.h"

/* The sheets hold no character that the writer escapes, so they pass through it unchanged.
 * The colours of series are told apart by most colour-blind readers; lines differ in dash too. */
#define PLOT_RULES                                                                                 \
    ".plot{font:13px system-ui,sans-serif;color:#1c2430}"                                          \
    ".plot text{fill:#1c2430;unicode-bidi:plaintext}"                                              \
    ".plot .paper{fill:#fff}"                                                                      \
    ".plot .heading{font-size:15px;font-weight:600}"                                               \
    ".plot .tick{fill:#566170;font-size:12px}"                                                     \
    ".plot .middle{text-anchor:middle}.plot .end{text-anchor:end}"                                 \
    ".plot .rule{stroke:#e4e8ed;fill:none}.plot .axis{stroke:#8892a0;fill:none}"                   \
    ".plot .line,.plot .range{stroke:currentColor;stroke-width:2;fill:none;stroke-linejoin:round}" \
    ".plot .point,.plot .cell{fill:currentColor}.plot .cell{shape-rendering:crispEdges}"           \
    ".plot .crowd{fill-opacity:.45}"                                                               \
    ".plot .bar{fill:currentColor;fill-opacity:.7;stroke:#fff;stroke-width:.5}"                    \
    ".s0{color:#0b66b0}.s1{color:#d55e00}.s2{color:#008a63}"                                       \
    ".s3{color:#a8498a}.s4{color:#b58500}.s5{color:#1c2430}.guide{color:#77818f}"                  \
    ".s1 .line{stroke-dasharray:9 3}.s2 .line{stroke-dasharray:3 3}"                               \
    ".s3 .line{stroke-dasharray:10 3 2 3}.s4 .line{stroke-dasharray:6 6}"                          \
    ".plot .guide .line{stroke-width:1;stroke-dasharray:4 4}"

static const char sheet[] =
    "*{box-sizing:border-box}"
    "body{margin:0;color:#1c2430;background:#fff;font:16px/1.5 system-ui,sans-serif}"
    "main{max-width:60rem;margin:0 auto;padding:1.5rem 1rem 3rem;overflow-wrap:break-word}"
    "h1{font-size:1.7rem;line-height:1.25;margin:.5rem 0 1rem}"
    "h2{font-size:1.2rem;margin:2rem 0 .5rem}h3{font-size:1rem;margin:1.5rem 0 .25rem}"
    "a{color:#0b66b0}nav a{display:inline-block;max-width:100%;margin-right:1rem}"
    "footer{margin-top:2.5rem;padding-top:.75rem;border-top:1px solid #e4e8ed}"
    "footer,figcaption,.muted{color:#566170;font-size:.9em}"
    "code,pre,.digest{font-family:ui-monospace,monospace;font-size:.85em}"
    "pre{padding:.75rem;background:#f4f6f8;border-radius:4px}"
    "pre,.prose{white-space:pre-wrap}pre,code,.digest,.prose{overflow-wrap:anywhere}"
    "dl{display:grid;grid-template-columns:fit-content(35%) minmax(0,1fr);gap:.25rem 1.25rem}"
    "dt{color:#566170}dd{margin:0}"
    /* A shadow shows at the right until the white that scrolls with the content covers it. */
    ".scroll,figure{overflow-x:auto;margin:1rem 0;"
    "background:linear-gradient(#fff,#fff) right/1rem 100% no-repeat local,"
    "linear-gradient(to left,#8892a0,#fff) right/.6rem 100% no-repeat}"
    "table{border-collapse:collapse;width:100%;font-size:.95rem}"
    "th,td{padding:.4rem .6rem;text-align:left;vertical-align:top;border-bottom:1px solid #e4e8ed}"
    "th{border-bottom-color:#8892a0}"
    ".number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    "figure svg{display:block;width:100%;height:auto;min-width:30rem;max-width:48rem}"
    "form{display:flex;gap:.5rem;margin:1rem 0}input{flex:1;min-width:0}"
    "input,button{font:inherit;padding:.4rem .7rem;border:1px solid #8892a0;border-radius:4px}"
    "summary{cursor:pointer}"
    ".listing,.timeline{list-style:none;padding:0}"
    ".listing li,.timeline li{padding:.6rem 0;border-top:1px solid #e4e8ed}"
    ".timeline li{display:grid;grid-template-columns:11rem minmax(0,1fr);gap:1rem}"
    ".timeline .muted{white-space:pre-line}"
    ".listing a{font-weight:600}"
    ".sides table{table-layout:fixed}.member{display:block}"
    ".sides tbody th{border:0;padding-bottom:0}"
    "del{background:#fce6e4}ins{background:#e3f4ea}"
    ".badge,.banner{background:#f4f6f8}"
    ".badge{padding:.1rem .5rem;border-radius:4px;font-size:.85em;font-weight:600;"
    "white-space:nowrap}"
    ".banner{margin:1rem 0;padding:.75rem 1rem;border-left:5px solid;font-size:1.1rem}"
    ".good{color:#11603a;background:#e3f4ea}.wary{color:#714d00;background:#fdf3d7}"
    ".bad{color:#a01818;background:#fce6e4}"
    "@media (max-width:32rem){dl,.timeline li{display:block}dd{margin-bottom:.5rem}"
    "main{padding:1rem .6rem}h1{font-size:1.4rem}table{font-size:.8rem}th,td{padding:.3rem .2rem}"
    "td .badge{display:inline-block;padding:0 .2rem;white-space:normal}}"
    "@media print{body{font-size:10.5pt}main{max-width:none;padding:0}nav,form{display:none}"
    "tr,li,figure,.banner{break-inside:avoid}h2,h3{break-after:avoid}"
    "table{font-size:9pt}th,td{padding:.2rem .4rem}"
    ".scroll,figure{overflow:visible;background:none}a{color:inherit}.badge{border:1px "
    "solid}}" PLOT_RULES;

/* Appends the Content-Security-Policy that every page carries. */
static void page_policy(pap_buffer *out)
{
    const pap_digest digest = pap_sha256(sheet, sizeof sheet - 1);
    pap_buffer_puts(out, "default-src 'none'; base-uri 'none'; form-action 'self'; "
                         "style-src 'sha256-");
    pap_base64_encode(digest.bytes, sizeof digest.bytes, out);
    pap_buffer_puts(out, "'");
}

static void add_meta(pap_html *html, const char *kind, const char *name, const char *content)
{
    pap_html_open(html, "meta", NULL);
    pap_html_attribute(html, kind, "%s", name);
    if (content)
        pap_html_attribute(html, "content", "%s", content);
    pap_html_close(html);
}

void pap_page_begin(pap_html *html, const char *title)
{
    pap_buffer policy = {0};
    page_policy(&policy);
    pap_buffer_puts(&html->out, "<!DOCTYPE html>\n");
    pap_html_open(html, "html", NULL);
    pap_html_attribute(html, "lang", "en");
    pap_html_open(html, "head", NULL);
    add_meta(html, "charset", "utf-8", NULL);
    add_meta(html, "http-equiv", "Content-Security-Policy", policy.data);
    add_meta(html, "name", "viewport", "width=device-width, initial-scale=1");
    add_meta(html, "name", "referrer", "no-referrer");
    pap_html_element(html, "title", NULL, "%s", title);
    pap_html_element(html, "style", NULL, "%s", sheet);
    pap_html_close(html);
    pap_html_open(html, "body", NULL);
    pap_html_open(html, "main", NULL);
    pap_buffer_free(&policy);
}

void pap_page_end(pap_html *html)
{
    while (html->depth)
        pap_html_close(html);
    pap_buffer_puts(&html->out, "\n");
}

void pap_page_plot_style(pap_html *html)
{
    pap_html_element(html, "style", NULL, "%s", PLOT_RULES);
}
