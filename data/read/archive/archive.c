#include "data/read/archive/archive.h"

#include <strings.h>

#include "data/zip/zip.h"

bool pap_is_archive(const pap_input *input)
{
    return pap_is_zip(input->bytes, input->size) || pap_is_compressed(input->bytes, input->size);
}

static bool has_path(const pap_names *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strcasecmp(paths->items[i], path) == 0)
            return true;
    return false;
}

/* Documents that are zip archives, by a file that each has. */
static const char *kind_of_document(const pap_names *paths)
{
    static const char *const kinds[][2] = {
        {"word/document.xml", "a Word document"},
        {"ppt/presentation.xml", "a PowerPoint file"},
        {"xl/workbook.bin", "a binary Excel workbook (.xlsb)"},
        {"META-INF/manifest.xml", "an OpenDocument file (.ods, .odt)"},
        {"Index/Document.iwa", "a file of Apple's Numbers or Pages"},
        {"xdata.json", "a file of jamovi or JASP"}};
    for (size_t i = 0; i < PAP_COUNT(kinds); i++)
        if (has_path(paths, kinds[i][0]))
            return kinds[i][1];
    return NULL;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Archives also hold notes, code, and what a Mac or Excel leaves behind. */
static bool may_be_table(const char *path)
{
    static const char *const others[] = {
        ".md",  ".pdf", ".doc",  ".docx", ".rtf", ".html", ".log", ".do", ".r",       ".py",
        ".sas", ".sps", ".json", ".xml",  ".png", ".jpg",  ".ini", ".db", ".sas7bcat"};
    const char *name = file_name(path), *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < PAP_COUNT(others); i++)
        if (strcasecmp(suffix, others[i]) == 0)
            return false;
    return *name != '.' && *name != '~' && strncmp(path, "__MACOSX/", 9) != 0 &&
           strncasecmp(name, "readme", 6) != 0 && strncasecmp(name, "licen", 5) != 0;
}

static pap_status choose_file(pap_sheet *sheet, const pap_names *paths, const char **out,
                              pap_error *err)
{
    enum { MOST_SHOWN = 12 };
    pap_names tables = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (sheet->part &&
            (strcmp(path, sheet->part) == 0 || strcmp(file_name(path), sheet->part) == 0)) {
            sheet->part = NULL;
            *out = path;
            return PAP_OK;
        }
        if (may_be_table(path) && tables.count < MOST_SHOWN)
            pap_names_add(&sheet->arena, &tables, path);
    }
    if (!tables.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s is an archive with no table in it. Give the table itself",
                        sheet->table->source);
    if (tables.count > 1)
        return pap_fail(err, PAP_EINPUT,
                        "%s holds several tables: %.1200s. Unpack the one to read, or name it as "
                        "the source's \"sheet\" or with --sheet",
                        sheet->table->source, pap_names_join(&sheet->arena, &tables));
    *out = tables.items[0];
    return PAP_OK;
}

pap_status pap_archive_open(pap_sheet *sheet, const pap_input *input, pap_unpacked *out,
                            pap_error *err)
{
    const bool one_file = !pap_is_zip(input->bytes, input->size);
    pap_zip zip = pap_zip_of(input->bytes, input->size, sheet->table->source,
                             one_file ? "gzip, bzip2 or xz file" : "Excel workbook or zip archive");
    if (one_file)
        return pap_zip_unpack(&zip, NULL, &out->bytes, err);
    pap_names paths;
    const pap_status status = pap_zip_list(&zip, &sheet->arena, &paths, err);
    out->workbook = has_path(&paths, "xl/workbook.xml");
    if (status != PAP_OK || out->workbook)
        return status;
    const char *kind = kind_of_document(&paths), *path = NULL;
    if (kind)
        return pap_refuse_format(sheet, kind, err);
    if (choose_file(sheet, &paths, &path, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_zip_unpack(&zip, path, &out->bytes, err);
}
