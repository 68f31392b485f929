#include "report/html/plot.h"

#include "base/file.h"
#include "report/document/formats.h"
#include "report/html/svg.h"

pap_status pap_plot_check_path(const char *path, pap_error *err)
{
    if (pap_path_ends_in(path, ".svg") || pap_path_ends_in(path, ".html"))
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT, "cannot draw a plot in %s. End its name in .svg or .html",
                    path);
}

static pap_status write_image(const char *path, pap_document *document, size_t count,
                              pap_error *err)
{
    const pap_drawing **drawings = PAP_NEW(&document->arena, const pap_drawing *, count);
    size_t drawn = 0;
    for (const pap_element *figure = document->first; figure; figure = figure->next)
        drawings[drawn++] = pap_element_draw(&document->arena, figure, PAP_WIDE_DRAWING);
    pap_html image = {0};
    pap_svg_file(&image, drawings, drawn, document->title);
    return pap_file_write_buffer(path, &image.out, PAP_FILE_PLAIN, err);
}

pap_status pap_plot_write(const char *path, const pap_plot *plots, size_t count, pap_error *err)
{
    if (pap_plot_check_path(path, err) != PAP_OK)
        return PAP_EINPUT;
    pap_document document = {.title = plots->title ? plots->title : "Plot"};
    for (size_t i = 0; i < count; i++)
        pap_document_plot(&document, &plots[i]);
    const pap_status status = pap_path_ends_in(path, ".svg")
                                  ? write_image(path, &document, count, err)
                                  : pap_page_write(&document, path, err);
    pap_document_free(&document);
    return status;
}
