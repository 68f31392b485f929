#include "registry/store/search_text.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

/* Latin letters that Unicode does not take for a plain letter and an accent. */
static const char *const spellings[][2] = {
    {"Ł", "l"},  {"ł", "l"},  {"Ø", "o"},  {"ø", "o"},  {"Đ", "d"},  {"đ", "d"},  {"Ð", "d"},
    {"ð", "d"},  {"Ħ", "h"},  {"ħ", "h"},  {"ı", "i"},  {"İ", "i"},  {"ß", "ss"}, {"ẞ", "ss"},
    {"Æ", "ae"}, {"æ", "ae"}, {"Œ", "oe"}, {"œ", "oe"}, {"Þ", "th"}, {"þ", "th"}};

/* UTF-8 sorts as its characters do, so each range is given by its first and last. */
static const char *const unspaced[][2] = {{"\u0E00", "\u109F"}, /* Thai, Lao, Tibetan, Burmese */
                                          {"\u1780", "\u17FF"}, /* Khmer */
                                          {"\u2E80", "\u9FFF"}, /* Chinese and Japanese */
                                          {"\uAC00", "\uD7AF"}, /* Korean joins its particles */
                                          {"\uF900", "\uFAFF"},        {"\uFF66", "\uFF9F"},
                                          {"\U00020000", "\U0003FFFF"}};

static bool is_unspaced(const char *character, size_t size)
{
    for (size_t i = 0; i < PAP_COUNT(unspaced); i++)
        if (size == strlen(unspaced[i][0]) && memcmp(character, unspaced[i][0], size) >= 0 &&
            memcmp(character, unspaced[i][1], size) <= 0)
            return true;
    return false;
}

static const char *spelling_of(const char *character, size_t size)
{
    for (size_t i = 0; i < PAP_COUNT(spellings); i++)
        if (size == strlen(spellings[i][0]) && memcmp(character, spellings[i][0], size) == 0)
            return spellings[i][1];
    return NULL;
}

void pap_search_text_add(const char *text, size_t size, pap_buffer *out)
{
    for (size_t at = 0, length; at < size; at += length) {
        for (length = 1; at + length < size && (text[at + length] & 0xC0) == 0x80;)
            length++;
        const char *spelling = length > 1 ? spelling_of(text + at, length) : NULL;
        if (spelling)
            pap_buffer_puts(out, spelling);
        else if (length > 1 && is_unspaced(text + at, length))
            pap_buffer_printf(out, " %.*s ", (int)length, text + at);
        else
            pap_buffer_add(out, text + at, length);
    }
}
