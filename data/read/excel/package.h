/* The parts of an Office file: libarchive unpacks them, and Expat parses them as they come. */
#ifndef PAP_EXCEL_PACKAGE_H
#define PAP_EXCEL_PACKAGE_H

#include "data/read/formats.h"

typedef struct {
    const pap_input *input;
    const char *source;
    size_t allowance; /* bytes that may yet be unpacked */
} pap_package;

pap_package pap_package_of(const pap_input *input, const char *source);

/* What a part's reader embeds first. Names come without their namespace's prefix. */
typedef struct pap_xml {
    void (*open)(struct pap_xml *xml, const char *name, const char **attributes);
    void (*close)(struct pap_xml *xml, const char *name); /* may be NULL */
    bool keeping;                                         /* character data is added to `text` */
    pap_buffer text;                                      /* released when the part ends */
    bool done;                                            /* set it to read no further */
} pap_xml;

/* An attribute's value, whatever its prefix; "" if it is absent. */
const char *pap_xml_attribute(const char **attributes, const char *name);

PAP_MUST_USE pap_status pap_package_parse(pap_package *package, const char *part, pap_xml *xml,
                                          pap_error *err);

PAP_MUST_USE pap_status pap_package_damaged(const pap_package *package, const char *why,
                                            pap_error *err);

#endif
