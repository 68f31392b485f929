#include "schema/printed.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/buffer.h"
#include "data/read/spelling.h"

typedef enum { ORNAMENT, BELOW, ABOVE, STAR, PERCENT } meaning;

typedef struct {
    const char *text;
    meaning is;
} token;

static const token before[] = {
    {"(", ORNAMENT},  {"[", ORNAMENT},     {"{", ORNAMENT},       {"=", ORNAMENT},
    {"p", ORNAMENT},  {"n", ORNAMENT},     {"$", ORNAMENT},       {"€", ORNAMENT},
    {"£", ORNAMENT},  {"\\$", ORNAMENT},   {"+", ORNAMENT},       {"'", ORNAMENT},
    {"\"", ORNAMENT}, {"<", BELOW},        {"≤", BELOW},          {">", ABOVE},
    {"≥", ABOVE},     {"\\num", ORNAMENT}, {"\\textless", BELOW}, {"\\textgreater", ABOVE},
    {"}", ORNAMENT}};

static const token after[] = {
    {")", ORNAMENT},    {"]", ORNAMENT},  {"}", ORNAMENT},     {"{", ORNAMENT}, {"^", ORNAMENT},
    {"$", ORNAMENT},    {"€", ORNAMENT},  {",", ORNAMENT},     {";", ORNAMENT}, {"†", ORNAMENT},
    {"‡", ORNAMENT},    {"\"", ORNAMENT}, {"\\sym", ORNAMENT}, {"*", STAR},     {"∗", STAR},
    {"⁎", STAR},        {"%", PERCENT},   {"\\%", PERCENT},    {"pp", PERCENT}, {"p.p.", PERCENT},
    {"n.s.", ORNAMENT}, {"ns", ORNAMENT}};

/* Steps over spaces and those tokens, noting what they mean. */
static const char *skip(const char *at, const token *tokens, size_t count, pap_print_reading *out)
{
    for (size_t i = 0; i < count;) {
        const size_t space = pap_spelling_space(at, strnlen(at, 3)), size = strlen(tokens[i].text);
        const meaning is = tokens[i].is;
        if (space) {
            at += space;
        } else if (strncasecmp(at, tokens[i].text, size) != 0) {
            i++;
        } else if ((is == BELOW || is == ABOVE) && out->relation != PAP_PRINTED_EQUAL) {
            break;
        } else {
            if (is == BELOW || is == ABOVE)
                out->relation = is == BELOW ? PAP_PRINTED_BELOW : PAP_PRINTED_ABOVE;
            out->stars += is == STAR;
            out->percent |= is == PERCENT;
            at += size;
            i = 0;
        }
    }
    return at;
}

/* What typesetting puts inside a number, and its plain form: 1·2 × 10⁻⁵ is 1.2e-5. */
static const char *const typeset[][2] = {
    {" × 10^", "e"}, {"×10^", "e"},  {" x 10^", "e"}, {"x10^", "e"}, {" × 10", "e"},
    {"×10", "e"},    {" x 10", "e"}, {"x10", "e"},    {"·", "."},    {"⁻", "-"}};
static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};

/* Appends the plain form of the text's next character or so, and returns what follows. A raised
 * digit outside an exponent is a footnote's mark, and stays. */
static const char *plain_step(const char *at, pap_buffer *out, bool *exponent)
{
    for (size_t i = 0; i < PAP_COUNT(typeset); i++)
        if (strncmp(at, typeset[i][0], strlen(typeset[i][0])) == 0) {
            pap_buffer_puts(out, typeset[i][1]);
            *exponent |= *typeset[i][1] == 'e';
            return at + strlen(typeset[i][0]);
        }
    for (size_t i = 0; *exponent && i < PAP_COUNT(raised); i++)
        if (strncmp(at, raised[i], strlen(raised[i])) == 0) {
            pap_buffer_printf(out, "%zu", i);
            return at + strlen(raised[i]);
        }
    pap_buffer_add(out, at, 1);
    return at + 1;
}

bool pap_printed_read(const char *text, pap_print_reading *out)
{
    *out = (pap_print_reading){0};
    const char *at = skip(text, before, PAP_COUNT(before), out);
    const size_t minus = pap_spelling_minus(at);
    pap_buffer plain = {0};
    pap_buffer_puts(&plain, minus ? "-" : "");
    bool exponent = false;
    for (at = skip(at + minus, before, PAP_COUNT(before), out); *at;)
        at = plain_step(at, &plain, &exponent);
    size_t end = plain.size;
    while (end && !isdigit((unsigned char)plain.data[end - 1]))
        end--;
    const bool bare = !*skip(plain.data + end, after, PAP_COUNT(after), out);
    pap_buffer_truncate(&plain, end);
    const bool read = bare && pap_spelling_number(plain.data, &out->number);
    pap_buffer_free(&plain);
    return read;
}

const char *pap_printed_detach(pap_arena *arena, const char **text)
{
    const char *open = *text + strlen(*text);
    while (open > *text && *open != '(' && *open != '[')
        open--;
    if (strcspn(*text, "0123456789") >= (size_t)(open - *text))
        return NULL;
    *text = pap_arena_printf(arena, "%.*s", (int)(open - *text - (open[-1] == ' ')), *text);
    return open;
}

/* "(0,25)" is one number, so a comma with no space is tried last, and only if that fails. */
bool pap_printed_limits(pap_arena *arena, const char *text, const char *limits[2])
{
    enum { LONGEST = 200 };
    static const char *const joints[] = {";", " to ", ", ", "--", "–", "—", "-", ","};
    pap_print_reading read;
    if (strlen(text) > LONGEST || pap_printed_read(text, &read))
        return false;
    for (size_t i = 0; i < PAP_COUNT(joints); i++)
        for (const char *at = text; (at = strstr(at, joints[i])); at++) {
            const char *low = pap_arena_printf(arena, "%.*s", (int)(at - text), text);
            if (pap_printed_read(low, &read) && pap_printed_read(at + strlen(joints[i]), &read)) {
                limits[0] = low;
                limits[1] = at + strlen(joints[i]);
                return true;
            }
        }
    return false;
}

bool pap_printed_is_ns(const char *text)
{
    pap_print_reading unused = {0};
    const char *word = text + strspn(text, "([ ");
    return (strncasecmp(word, "ns", 2) == 0 || strncasecmp(word, "n.s.", 4) == 0) &&
           !*skip(word, after, PAP_COUNT(after), &unused);
}

bool pap_printed_is_blank(const char *text)
{
    while (pap_spelling_minus(text))
        text += pap_spelling_minus(text);
    return !*text || strcmp(text, ".") == 0 || strcasecmp(text, "NA") == 0 ||
           strcasecmp(text, "n/a") == 0 || strcasecmp(text, "NaN") == 0;
}

static double half_unit(const pap_printed *printed)
{
    return 0.5 * pow(10, -printed->decimals);
}

/* Replay itself is compared at 1e-8, which also covers a tie that binary fractions blur. */
bool pap_printed_holds(const pap_printed *printed, double replayed)
{
    const double value = replayed * printed->scale, blur = 1e-8 * fabs(value);
    if (!isfinite(value))
        return false;
    switch (printed->relation) {
    case PAP_PRINTED_BELOW:
        return (printed->value > 0 ? fabs(value) : value) <= printed->value + blur;
    case PAP_PRINTED_ABOVE:
        return value >= printed->value - blur;
    default:
        return fabs(value - printed->value) <= half_unit(printed) + blur;
    }
}

double pap_printed_slack(const pap_printed *printed)
{
    return printed->relation == PAP_PRINTED_EQUAL ? half_unit(printed) / printed->scale : INFINITY;
}
