#include "study/files/fingerprints.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

enum { FEWEST_UNITS = 20, PRINT_BYTES = 16 };

void pap_fingerprint_add(pap_draft *draft, const pap_secret_key *key, const char *what,
                         const char *const *ids, const double *values, size_t count)
{
    static const unsigned char purpose[crypto_generichash_blake2b_PERSONALBYTES] = "pap units";
    if (count < FEWEST_UNITS || draft->statement.fingerprints.count >= PAP_MAX_FINGERPRINTS)
        return;
    pap_buffer text = {0};
    pap_buffer_add(&text, what, strlen(what) + 1);
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = values && !isnan(values[i]) ? (uint32_t)values[i] + 1 : 0;
        const unsigned char bytes[] = {value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF,
                                       (unsigned char)(value >> 24)};
        pap_buffer_add(&text, ids[i], strlen(ids[i]) + 1);
        pap_buffer_add(&text, bytes, sizeof bytes);
    }
    unsigned char print[PRINT_BYTES];
    crypto_generichash_blake2b_salt_personal(print, sizeof print, (const unsigned char *)text.data,
                                             text.size, key->secret, crypto_sign_SEEDBYTES, NULL,
                                             purpose);
    char *hex = PAP_NEW(&draft->arena, char, 2 * sizeof print + 1);
    pap_names_add(&draft->arena, &draft->statement.fingerprints,
                  sodium_bin2hex(hex, 2 * sizeof print + 1, print, sizeof print));
    pap_buffer_free(&text);
}

void pap_fingerprint_arms(pap_draft *draft, const pap_secret_key *key, const pap_table *table,
                          const char *id, const char *treatment)
{
    const pap_column *units = pap_table_column(table, id);
    const pap_column *arms = treatment ? pap_table_column(table, treatment) : NULL;
    if (!units || !units->codes || !arms || !arms->codes || arms->level_count < 2)
        return;
    pap_arena arena = {0};
    double *values = PAP_NEW(&arena, double, units->level_count);
    double *numbers = PAP_NEW(&arena, double, arms->level_count),
           last = 0; /* by first appearance */
    for (size_t row = 0; row < table->rows; row++) {
        const uint32_t unit = units->codes[row], arm = arms->codes[row];
        if (unit == PAP_NO_CODE || arm == PAP_NO_CODE)
            continue;
        numbers[arm] = numbers[arm] > 0 ? numbers[arm] : ++last;
        values[unit] = numbers[arm];
    }
    pap_fingerprint_add(draft, key, "arms", units->levels, values, units->level_count);
    pap_arena_free(&arena);
}
