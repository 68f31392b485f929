/* Plots as files. */
#ifndef PAP_HTML_PLOT_H
#define PAP_HTML_PLOT_H

#include "report/plot/plot.h"

/* Refuses a name that ends in neither .svg nor .html. */
PAP_MUST_USE pap_status pap_plot_check_path(const char *path, pap_error *err);

/* Writes the plots, one under another, as an image or as a page, by the name's ending. */
PAP_MUST_USE pap_status pap_plot_write(const char *path, const pap_plot *plots, size_t count,
                                       pap_error *err);

#endif
