#include "report/html/page.h"

#include "base/digest.h"

/* The sheet holds no character that the writer escapes, so it passes through it unchanged. */
static const char sheet[] =
    "*{box-sizing:border-box}"
    "body{margin:0;color:#1c2430;background:#fff;font:16px/1.55 system-ui,sans-serif}"
    "main{max-width:60rem;margin:0 auto;padding:2rem 1.25rem 3rem;overflow-wrap:break-word}"
    "h1{font:600 2rem/1.2 Charter,Georgia,serif;margin:.5rem 0 1rem}"
    "h2{font:600 1.3rem/1.3 Charter,Georgia,serif;margin:2.25rem 0 .6rem;padding-bottom:.3rem;"
    "border-bottom:1px solid #d5dae1}"
    "h3{font-size:1rem;margin:1.5rem 0 .35rem}"
    "p,ul,dl{margin:.6rem 0}ul{padding-left:1.25rem}li{margin:.35rem 0}"
    "p,li,dd{white-space:pre-line}strong{font-weight:600}"
    /* A user's text may run from right to left, and must not reorder the words around it. */
    "h1,h3,p,li,dd,td,text,strong,cite,a,.authors,del,ins{unicode-bidi:plaintext}"
    "p.citation{unicode-bidi:isolate}"
    "a{color:#0b66b0}:target{scroll-margin-top:1rem}"
    "nav{display:flex;flex-wrap:wrap;gap:.25rem 1.25rem;margin:.75rem 0}nav a{max-width:100%}"
    "footer{margin-top:2.5rem;padding-top:.75rem;border-top:1px solid #d5dae1}"
    "footer,.muted,.notes{color:#566170;font-size:.9em}"
    ".aside{display:block;color:#566170;font-size:.92em;font-weight:400}"
    "li .aside{color:inherit;font-size:1em;font-weight:600}"
    "code,pre,.digest{font-family:ui-monospace,monospace;font-size:.85em}"
    "pre{padding:.75rem;background:#f4f6f8;border-radius:6px;white-space:pre-wrap}"
    "pre,code,.digest,dt{overflow-wrap:anywhere}"
    "dl{display:grid;grid-template-columns:12rem minmax(0,1fr);gap:.3rem 1.25rem}"
    "dt{color:#566170}dd{margin:0}"
    ".in1{padding-left:1rem}.in2{padding-left:2rem}.in3{padding-left:3rem}.in4{padding-left:4rem}"
    /* A shadow shows at the right until the white that scrolls with the content covers it. */
    ".scroll{overflow-x:auto;margin:1rem 0;"
    "background:linear-gradient(#fff,#fff) right/1rem 100% no-repeat local,"
    "linear-gradient(to left,#8892a0,#fff) right/.6rem 100% no-repeat}"
    "table{border-collapse:collapse;width:100%;font-size:.93rem}"
    "caption{text-align:left;font-weight:600;padding-bottom:.4rem}"
    "th,td{padding:.4rem .6rem;text-align:left;vertical-align:top;border-bottom:1px solid #e4e8ed}"
    "th{border-bottom-color:#8892a0;color:#566170;font-weight:600;font-size:.9em}"
    "th:first-child,td:first-child{padding-left:0}"
    ".number{text-align:right}.centre{text-align:center}"
    "td.number,td.centre{white-space:nowrap;font-variant-numeric:tabular-nums}"
    ".journal{border-block:2px solid #1c2430}"
    ".journal th,.journal td{border:0;padding-block:.15rem;color:inherit;font-size:1em;"
    "font-weight:400}"
    ".journal thead{border-bottom:1px solid #1c2430}.journal .ruled{border-top:1px solid #8892a0}"
    ".notes{margin:-.5rem 0 2rem}"
    "figure{margin:1.5rem 0}figure svg{display:block;max-width:100%;height:auto;overflow:visible}"
    ".narrow{display:none}"
    "details{margin:.75rem 0;padding:.5rem .9rem;border:1px solid #d5dae1;border-radius:6px}"
    "summary{cursor:pointer;color:#0b66b0}details h2{font-size:1.1rem;margin-top:1.5rem}"
    "form{display:flex;gap:.5rem;margin:1rem 0}input{flex:1;min-width:0}"
    "input,button{font:inherit;padding:.45rem .8rem;border:1px solid #8892a0;border-radius:6px}"
    "button{color:#fff;background:#0b66b0;border-color:#0b66b0;cursor:pointer}"
    "header{padding-bottom:.75rem;margin-bottom:1.5rem;border-bottom:3px solid #1c2430}"
    "header nav{margin:0}"
    "header a:first-child{margin-right:auto;font-weight:600;color:inherit;text-decoration:none}"
    "[aria-current]{color:inherit;font-weight:600;text-decoration:none}"
    ".listing{list-style:none;padding:0}.listing a{display:block;font-weight:600;font-size:1.05rem}"
    ".listing li{margin:0;padding:.75rem 0;border-top:1px solid #e4e8ed;white-space:normal}"
    ".sides table{table-layout:fixed}.member{display:block}.sides td{overflow-wrap:anywhere}"
    ".sides tbody th{border:0;padding-bottom:0;color:inherit}"
    "del{background:#fce6e4}ins{background:#e3f4ea}"
    ".badge,.banner{background:#eef1f4}"
    ".badge{padding:.1rem .5rem;border-radius:4px;font:600 .8rem/1.5 system-ui,sans-serif;"
    "display:inline-block}"
    ".banner{margin:1rem 0;padding:1rem 1.25rem;border-left:6px solid;border-radius:6px;"
    "font-size:1.05rem}.banner strong{display:block;font-size:1.4rem}"
    ".good{color:#11603a;background:#e3f4ea}.wary{color:#714d00;background:#fdf3d7}"
    ".bad{color:#a01818;background:#fce6e4}"
    /* On a telephone, each row of a wide table is a card that names its numbers. */
    "@media screen and (max-width:40rem){"
    "main{padding:1rem .9rem}h1{font-size:1.5rem}details{padding:.5rem}"
    "dl{display:block}dd{margin-bottom:.5rem}dt{font-size:.85rem}"
    ".in1+dd{padding-left:1rem}.in2+dd{padding-left:2rem}.in3+dd,.in4+dd{padding-left:3rem}"
    "table{font-size:.85rem}th,td{padding:.3rem}.wide{display:none}.narrow{display:block}"
    ".cards,.cards tbody,.cards caption{display:block}.cards thead,.cards td:empty{display:none}"
    ".cards tr{display:flex;flex-wrap:wrap;gap:.2rem 1.1rem;padding:.55rem 0;"
    "border-top:1px solid #e4e8ed}"
    ".cards td{display:block;max-width:100%;padding:0;border:0;text-align:left;font-size:.9rem}"
    ".cards td:first-child{width:100%;font-weight:600}"
    ".cards td::before{content:attr(data-label);display:block;color:#566170;font-size:.75rem}}"
    "@media print{body{font-size:10.5pt}main{max-width:none;padding:0}nav,form{display:none}"
    "tr,li,figure,.banner,.journal{break-inside:avoid}h2,h3,summary,caption{break-after:avoid}"
    "table{font-size:9pt}th,td{padding:.2rem .4rem}td,.journal th{overflow-wrap:anywhere}"
    "details{border:0;padding:0}summary{color:inherit;list-style:none}"
    "details::details-content{content-visibility:visible}"
    ".scroll{overflow:visible;background:none}a{color:inherit}.badge{border:1px solid}}";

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
