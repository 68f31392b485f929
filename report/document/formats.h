/* A document in each format. */
#ifndef PAP_DOCUMENT_FORMATS_H
#define PAP_DOCUMENT_FORMATS_H

#include "report/document/document.h"
#include "report/html/html.h"

/* Stands near the start of a file, so that pap replaces its own reports and never a manuscript. */
#define PAP_OWN_FILE "written-by-pap"

/* On the terminal, which shows only plots of lines and points. */
void pap_document_print(const pap_document *document);

/* As part of a page that has been begun. */
void pap_document_html(const pap_document *document, pap_html *html);

/* Whole files, appended to `out`. Markdown has no figures. */
void pap_document_page(const pap_document *document, pap_buffer *out);
void pap_document_markdown(const pap_document *document, pap_buffer *out);
void pap_document_latex(const pap_document *document, pap_buffer *out);
PAP_MUST_USE pap_status pap_document_word(const pap_document *document, pap_buffer *out,
                                          pap_error *err);

/* Whether the name ends in `ending`, such as ".html", in any case. */
bool pap_path_ends_in(const char *path, const char *ending);

/* Refuses a name that ends in none of .html, .docx, .tex and .md. */
PAP_MUST_USE pap_status pap_document_check_path(const char *path, pap_error *err);

/* Writes the format that the name ends in. */
PAP_MUST_USE pap_status pap_document_write(const pap_document *document, const char *path,
                                           pap_error *err);

/* For --html, which writes a page under any name but one that ends as another format's does. */
PAP_MUST_USE pap_status pap_page_check_path(const char *path, pap_error *err);
PAP_MUST_USE pap_status pap_page_write(const pap_document *document, const char *path,
                                       pap_error *err);

#endif
