/* The XML parts of an Excel or Word file. Expat parses a part as it is unpacked. */
#ifndef PAP_XML_H
#define PAP_XML_H

#include "data/zip/zip.h"

/* `text` stops growing once it is past this. */
enum { PAP_XML_MAX_TEXT = 1 << 20 };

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

/* `part` is a path in the archive, such as "word/document.xml". */
PAP_MUST_USE pap_status pap_xml_parse(pap_zip *zip, const char *part, pap_xml *xml, pap_error *err);

#endif
