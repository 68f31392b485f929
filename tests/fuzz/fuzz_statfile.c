/* Files of Stata, SPSS and SAS. Other bytes stay out of the corpus. */
#include "data/read/statfile/statfile.h"
#include "tests/fuzz/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return pap_is_statfile(&(pap_input){(const char *)data, size, false})
               ? read_as_table(data, size)
               : -1;
}
