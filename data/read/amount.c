#include "data/read/amount.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

enum { LONGEST = 80 };

static bool equals(pap_span text, const char *word)
{
    return strlen(word) == text.size && memcmp(text.start, word, text.size) == 0;
}

/* U+20A0 to U+20BF are currencies, among them the euro, the rupee, the naira and the won. */
static bool is_symbol(pap_span text)
{
    static const char *const others[] = {"$", "£", "¥", "¢", "฿", "৳", "￥", "＄", "元", "円"};
    for (size_t i = 0; i < PAP_COUNT(others); i++)
        if (equals(text, others[i]))
            return true;
    return text.size == 3 && memcmp(text.start, "\xe2\x82", 2) == 0 &&
           (unsigned char)text.start[2] >= 0xA0;
}

/* Letters alone could start a label such as "PEN 12", so only the commonest are taken. */
static bool is_sign(pap_span text)
{
    static const char *const words[] = {
        "%",   "USD", "EUR", "GBP", "CHF", "CAD", "AUD", "JPY", "CNY", "INR", "SEK", "NOK",
        "DKK", "BRL", "MXN", "ZAR", "KES", "UGX", "TZS", "NGN", "GHS", "BDT", "PKR", "IDR",
        "Rs",  "Rs.", "Rp",  "Ksh", "KSh", "kr",  "kr.", "zł",  "Kč",  "Ft",  "FCFA"};
    for (size_t i = 0; i < PAP_COUNT(words); i++)
        if (equals(text, words[i]))
            return true;
    for (int letters = 0; letters < 3 && text.size > 1 && isupper((unsigned char)*text.start);
         letters++) /* as in US$ and R$ */
        text = (pap_span){text.start + 1, text.size - 1};
    return is_symbol(text);
}

/* Splits text into its number, from the first digit to the last, and what is on one side of that.
 * A minus may come first, or just before the digits. */
static bool split(const char *text, pap_amount *out, bool *leads)
{
    size_t minus = pap_spelling_minus(text);
    const char *start = text + (minus ? minus : *text == '+');
    const char *first = start + strcspn(start, "0123456789"), *end = first + strlen(first);
    if (!*first || end - text > LONGEST)
        return false;
    const char *last = end;
    while (!isdigit((unsigned char)last[-1]))
        last--;
    /* The point of "Rs.5" is the sign's, and that of "$.5" the number's. */
    first -= first > start && strchr(".,", first[-1]) &&
             (first - 1 == start || !isalpha((unsigned char)first[-2]));
    const char *stop = first;
    for (const char *at = start; !minus && at < first; at++)
        if (at + pap_spelling_minus(at) == first && !isalpha((unsigned char)*start)) {
            minus = 1;
            stop = at;
        }
    const pap_span before = pap_spelling_trim((pap_span){start, (size_t)(stop - start)});
    const pap_span after = pap_spelling_trim((pap_span){last, (size_t)(end - last)});
    char plain[LONGEST + 2] = "-";
    memcpy(plain + 1, first, (size_t)(last - first));
    out->sign = before.size ? before : after;
    *leads = before.size;
    if (!before.size == !after.size || !pap_spelling_number(plain + !minus, &out->number))
        return false;
    out->number.shape &= ~(unsigned)PAP_SHAPE_CODE;
    return true;
}

bool pap_amount_parse(const char *text, pap_amount *out)
{
    bool leads;
    return split(text, out, &leads) && is_sign(out->sign);
}

/* A lone letter with no space makes a label, such as the class 5A; so does the "th" of 4th. */
bool pap_measure_parse(const char *text, pap_amount *out)
{
    bool leads;
    if (!split(text, out, &leads) || leads)
        return false;
    const pap_span unit = out->sign;
    const bool joined = isdigit((unsigned char)unit.start[-1]);
    if (joined && (equals(unit, "st") || equals(unit, "nd") || equals(unit, "rd") ||
                   equals(unit, "th") || (unit.size == 1 && !strchr("gmhslkK", *unit.start))))
        return false;
    return isalpha((unsigned char)*unit.start) || (unsigned char)*unit.start >= 0x80;
}

double pap_hundredth(double value)
{
    const pap_numeral numeral = pap_number_text(value);
    const size_t digits = strcspn(numeral.text, "e");
    const long exponent = numeral.text[digits] ? strtol(numeral.text + digits + 1, NULL, 10) : 0;
    char text[64];
    const int size =
        snprintf(text, sizeof text, "%.*se%ld", (int)digits, numeral.text, exponent - 2);
    pap_decimal moved;
    return pap_decimal_scan(text, text + size, '.', &moved) ? moved.value : value;
}
