#include "data/paper/latex/commands.h"

#include <string.h>

typedef struct {
    const char *names, *signature, *text;
} command;

static const command commands[] = {
    {"%", "", "%"},
    {"&", "", "&"},
    {"#", "", "#"},
    {"$", "", "$"},
    {"_", "", "_"},
    {"{", "", "{"},
    {"}", "", "}"},
    {"; : > quad qquad enspace space newline linebreak hfill item", "", " "},
    {", thinspace", "", "\u2009"},
    {"ast star textasteriskcentered", "", "*"},
    {"dagger dag textdagger", "", "†"},
    {"ddagger ddag", "", "‡"},
    {"textless lt", "", "<"},
    {"textgreater gt", "", ">"},
    {"le leq leqslant", "", "≤"},
    {"ge geq geqslant", "", "≥"},
    {"pm textpm", "", "±"},
    {"times texttimes", "", "×"},
    {"cdot textperiodcentered", "", "·"},
    {"textminus", "", "−"},
    {"textendash", "", "–"},
    {"textemdash", "", "—"},
    {"textunderscore", "", "_"},
    {"textbar mid", "", "|"},
    {"textdollar", "", "$"},
    {"lbrack", "", "["},
    {"rbrack", "", "]"},
    {"percent", "", "%"},
    {"alpha", "", "α"},
    {"beta", "", "β"},
    {"chi", "", "χ"},
    {"eta", "", "η"},
    {"sigma", "", "σ"},
    {"rho", "", "ρ"},
    {"tau", "", "τ"},
    {"delta", "", "δ"},
    {"Delta", "", "Δ"},
    {"checkmark", "", "✓"},
    {"infty", "", "∞"},
    {"euro texteuro", "", "€"},
    {"pounds", "", "£"},
    {"cite citep citet citealp citeauthor citeyear parencite textcite autocite", "soom", " "},
    {"ref eqref autoref cref Cref pageref", "sm", "?"},
    {"hspace", "sm", " "},
    {"label index vspace phantom hphantom vphantom noalign cline hhline nocite bibliography "
     "bibliographystyle pagestyle thispagestyle pagenumbering hypersetup geometry sisetup "
     "graphicspath "
     "linespread setstretch color rowcolor cellcolor arrayrulecolor captionsetup extracolsep "
     "UseTblrLibrary SetRow SetTblrInner documentclass RequirePackage newcounter stepcounter "
     "refstepcounter url author date affil address email todo deleted includegraphics "
     "PackageError PackageWarning",
     "som", ""},
    {"toprule midrule bottomrule addlinespace hline hdashline pagebreak", "o", ""},
    {"cmidrule", "opm", ""},
    {"setlength addtolength addtocounter fontsize numberwithin newtheorem rule", "omm", ""},
    {"definecolor specialrule addcontentsline", "mmm", ""},
    {"newcolumntype", "mom", ""},
    {"NewTableCommand", "moom", ""},
    {"vskip hskip kern tabcolsep arraycolsep parindent parskip baselineskip", "l", ""},

    /* These print the argument that follows those that are dropped. */
    {"textcolor colorbox href rotatebox", "om", ""},
    {"resizebox", "smm", ""},
    {"scalebox raisebox", "moo", ""},
    {"adjustbox", "m", ""},
    {"parbox", "ooom", ""},
    {"makebox framebox", "oo", ""},
    {"multirow", "omomo", ""},
    {"num tablenum SI qty numprint subfloat added", "o", ""}};

void pap_tex_drop(pap_tex *tex, const char *signature)
{
    for (const char *kind = signature; *kind; kind++) {
        if (*kind == 'm')
            (void)pap_tex_argument(tex);
        else if (*kind == 'o')
            (void)pap_tex_optional(tex, '[', ']');
        else if (*kind == 'p')
            (void)pap_tex_optional(tex, '(', ')');
        else if (*kind == 's')
            (void)pap_tex_accept(tex, '*');
        else
            pap_tex_skip_length(tex);
    }
}

static const command *find(const command *rows, size_t count, const char *name)
{
    for (const command *row = rows; row < rows + count; row++)
        if (pap_tex_among(name, row->names))
            return row;
    return NULL;
}

const char *pap_tex_print(pap_tex *tex)
{
    if ((unsigned char)*tex->command <= ' ')
        return " ";
    const command *row = find(commands, PAP_COUNT(commands), tex->command);
    if (!row)
        return "";
    pap_tex_drop(tex, row->signature);
    return row->text;
}

const char *pap_tex_environment_signature(const char *name)
{
    static const command environments[] = {
        {"tabular array longtable supertabular xtabular NiceTabular minipage subtable subfigure",
         "oom", ""},
        {"tabular* tabularx tabulary xltabular", "mom", ""},
        {"adjustbox spacing multicols thebibliography", "m", ""},
        {"wraptable wrapfigure adjustwidth", "omm", ""}};
    const command *row = find(environments, PAP_COUNT(environments), name);
    return row ? row->signature : "o";
}
