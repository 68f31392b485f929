/* One reader for each format of a paper. */
#ifndef PAP_PAPER_FORMATS_H
#define PAP_PAPER_FORMATS_H

#include "data/paper/blocks.h"

/* `bytes` are those of the file `blocks->source`. Markup is in UTF-8. */
PAP_MUST_USE pap_status pap_paper_read_html(const pap_buffer *bytes, pap_blocks *blocks,
                                            pap_error *err);
PAP_MUST_USE pap_status pap_paper_read_markdown(const pap_buffer *bytes, pap_blocks *blocks,
                                                pap_error *err);
PAP_MUST_USE pap_status pap_paper_read_latex(const pap_buffer *bytes, pap_blocks *blocks,
                                             pap_error *err);
PAP_MUST_USE pap_status pap_paper_read_word(const pap_buffer *bytes, pap_blocks *blocks,
                                            pap_error *err);
PAP_MUST_USE pap_status pap_paper_read_pdf(const pap_buffer *bytes, pap_pool *pool,
                                           pap_blocks *blocks, pap_error *err);

#endif
