#include <string.h>

#include "report/latex/latex.h"

/* What LaTeX would read as a command, and the signs of statistics that pdfLaTeX lacks. In braces,
 * [ and * are not taken for arguments of a line break before them. */
static const struct {
    const char *sign, *spelling;
} spellings[] = {{"\\", "\\textbackslash{}"},
                 {"~", "\\textasciitilde{}"},
                 {"^", "\\textasciicircum{}"},
                 {"<", "\\textless{}"},
                 {">", "\\textgreater{}"},
                 {"|", "\\textbar{}"},
                 {"&", "\\&"},
                 {"%", "\\%"},
                 {"$", "\\$"},
                 {"#", "\\#"},
                 {"_", "\\_"},
                 {"{", "\\{"},
                 {"}", "\\}"},
                 {"[", "{[}"},
                 {"*", "{*}"},
                 {"`", "\\textasciigrave{}"},
                 {"--", "-{}-{}"},
                 {"−", "$-$"},
                 {"≤", "$\\leq$"},
                 {"≥", "$\\geq$"},
                 {"≠", "$\\neq$"},
                 {"∞", "$\\infty$"},
                 {"α", "$\\alpha$"},
                 {"β", "$\\beta$"},
                 {"γ", "$\\gamma$"},
                 {"δ", "$\\delta$"},
                 {"Δ", "$\\Delta$"},
                 {"η", "$\\eta$"},
                 {"θ", "$\\theta$"},
                 {"λ", "$\\lambda$"},
                 {"μ", "$\\mu$"},
                 {"π", "$\\pi$"},
                 {"ρ", "$\\rho$"},
                 {"σ", "$\\sigma$"},
                 {"τ", "$\\tau$"},
                 {"χ²", "$\\chi^2$"},
                 {"χ", "$\\chi$"}};

void pap_latex_text(const char *text, pap_buffer *out)
{
    while (*text) {
        size_t i = 0;
        while (i < PAP_COUNT(spellings) &&
               (*text != *spellings[i].sign ||
                strncmp(text, spellings[i].sign, strlen(spellings[i].sign)) != 0))
            i++;
        if (i < PAP_COUNT(spellings)) {
            pap_buffer_puts(out, spellings[i].spelling);
            text += strlen(spellings[i].sign);
        } else {
            pap_buffer_add(out, (unsigned char)*text < ' ' || *text == 0x7f ? " " : text, 1);
            text++;
        }
    }
}
