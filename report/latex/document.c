/* A document as a LaTeX article. */
#include <string.h>

#include "report/document/formats.h"
#include "report/latex/latex.h"

static const char preamble[] =
    "% " PAP_OWN_FILE ". Remove this line if you edit the file, and pap will not replace it.\n"
    "% To move a table into a paper, load array, booktabs and longtable there.\n"
    "% Under pdfLaTeX, a letter of a script other than Latin prints as a box: use XeLaTeX, with a\n"
    "% font that has it.\n"
    "\\documentclass[11pt]{article}\n"
    "\\usepackage{iftex}\n"
    "\\ifPDFTeX\n"
    "  \\usepackage[T1]{fontenc}\n"
    "  \\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}\n"
    "  \\expandafter\\def\\csname "
    "UTFviii@undefined@err\\endcsname#1{\\framebox[.6em]{\\vphantom{x}}}\n"
    "\\else\n"
    "  \\usepackage{fontspec}\n"
    "\\fi\n"
    "\\usepackage[margin=1in]{geometry}\n"
    "\\usepackage{array,booktabs,longtable,float,color,graphicx}\n"
    "\\floatplacement{table}{H}\n"
    "\\setlength{\\parindent}{0pt}\n"
    "\\setlength{\\parskip}{.5\\baselineskip}\n"
    "\\setlength{\\emergencystretch}{4em}\n"
    "\\raggedbottom\n"
    "\\begin{document}\n";

static void add_lines(const char *text, pap_buffer *out)
{
    pap_arena arena = {0};
    for (size_t length; *text; text += length + strspn(text + length, "\n")) {
        length = strcspn(text, "\n");
        pap_latex_text(pap_arena_printf(&arena, "%.*s", (int)length, text), out);
        if (length && text[length + strspn(text + length, "\n")])
            pap_buffer_puts(out, "\\leavevmode\\newline ");
    }
    pap_arena_free(&arena);
}

static void add_within(const char *before, const char *text, const char *after, pap_buffer *out)
{
    if (!text)
        return;
    pap_buffer_puts(out, before);
    add_lines(text, out);
    pap_buffer_puts(out, after);
}

static void add_text(const pap_element *element, pap_buffer *out)
{
    static const char *const around[][2] = {
        [PAP_TITLE] = {"{\\raggedright\\LARGE ", "\\par}"},
        [PAP_SECTION] = {"\\section*{", "}"},
        [PAP_SUBSECTION] = {"\\subsection*{", "}"},
        [PAP_PARAGRAPH] = {"", ""},
        [PAP_BANNER] = {"\\begin{quote}", "\\end{quote}"},
        [PAP_ITEM] = {"\\item{} ", ""},
        [PAP_FACT] = {"\\hangindent=1.5em ", "\\par}"},
        [PAP_VERBATIM] = {"{\\raggedright\\small\\ttfamily ", "\\par}"},
        [PAP_FOLD] = {"", ""},
        [PAP_FOOTER] = {"{\\footnotesize ", "\\par}"}};
    const bool fact = element->kind == PAP_FACT;
    if (fact)
        pap_buffer_printf(out, "{\\raggedright\\parskip=2pt\\leftskip=%.1fem",
                          1.5 * (double)element->depth);
    pap_buffer_puts(out, around[element->kind][0]);
    add_within(fact ? "\\emph{" : "\\textbf{", element->lead, fact ? ":} " : "} ", out);
    add_within(element->code ? "{\\footnotesize\\ttfamily " : "", element->text,
               element->code ? "}" : "", out);
    add_within(" \\textbf{", element->value, "}", out);
    add_within(" (", element->badge, ")", out);
    add_within("\\leavevmode\\newline{\\small ", element->aside, "}", out);
    pap_buffer_puts(out, around[element->kind][1]);
}

void pap_document_latex(const pap_document *document, pap_buffer *out)
{
    pap_buffer_puts(out, preamble);
    bool listing = false;
    for (const pap_element *element = document->first; element; element = element->next) {
        pap_arena arena = {0};
        if (element->kind == PAP_ITEM && !listing)
            pap_buffer_puts(out, "\n\\begin{itemize}\\setlength{\\itemsep}{0pt}");
        pap_buffer_puts(out, "\n");
        if (element->kind == PAP_TABLE)
            pap_latex_table(&element->grid, out);
        else if (element->kind == PAP_FIGURE)
            for (const pap_drawing *drawing = pap_element_draw(&arena, element, PAP_WIDE_DRAWING);
                 drawing; drawing = drawing->next)
                pap_latex_picture(drawing, out);
        else if (element->kind != PAP_FOLD_END)
            add_text(element, out);
        listing = element->kind == PAP_ITEM && element->next && element->next->kind == PAP_ITEM;
        if (!listing)
            pap_buffer_puts(out, element->kind == PAP_ITEM ? "\n\\end{itemize}\n" : "\n");
        pap_arena_free(&arena);
    }
    pap_buffer_puts(out, "\n\\end{document}\n");
}
