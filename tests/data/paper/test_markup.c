/* Word, LaTeX, HTML and Markdown give the same grids, and only what would be printed. */
#include "tests/support/support.h"

#include <string.h>

#include "base/file.h"
#include "data/paper/paper.h"
#include "tests/support/word.h"

static pap_error err;

static pap_status try_file(const char *path, pap_paper **paper)
{
    pap_names paths = {0};
    pap_names_add(&test_arena, &paths, path);
    return pap_paper_read(&paths, NULL, paper, &err);
}

static void write_paper(const char *path, const char *text)
{
    if (!strstr(path, ".docx")) {
        write_text(path, text);
        return;
    }
    pap_buffer file = word_file_of(text);
    assert_ok(pap_file_write(path, file.data, file.size, PAP_FILE_UNSYNCED, &err), &err);
    pap_buffer_free(&file);
}

/* Its tables, with | after each cell and < for one that is merged; then its passages and gaps. */
static const char *reading_of(const char *path, const char *text)
{
    write_paper(path, text);
    pap_paper *paper;
    assert_ok(try_file(path, &paper), &err);
    pap_buffer out = {0};
    pap_buffer_puts(&out, "\n");
    for (const pap_paper_table *t = paper->tables; t < paper->tables + paper->table_count; t++) {
        pap_buffer_printf(&out, "%s\n", t->location);
        for (size_t i = 0; i < t->rows * t->columns; i++)
            pap_buffer_printf(&out, "%s|%s", t->cells[i].continues ? "<" : t->cells[i].text,
                              (i + 1) % t->columns ? "" : "\n");
        pap_buffer_printf(&out, "%s\n", t->notes);
    }
    for (size_t i = 0; i < paper->passage_count; i++)
        pap_buffer_printf(&out, "%s: %s\n", paper->passages[i].location, paper->passages[i].text);
    for (size_t i = 0; i < paper->unread.count; i++)
        pap_buffer_printf(&out, "Unread: %s\n", paper->unread.items[i]);
    pap_paper_free(paper);
    return pap_arena_adopt(&test_arena, out.data);
}

#define P(text) "<p><r><t>" text "</t></r></p>"
#define TC(text) "<tc>" P(text) "</tc>"

static void one_table_reads_alike_in_each_format(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"a.md", "Table 1: Effects\n\n| | Pay |\n|---|---|\n| Cash | 0.5\\*\\* |\n| | (0.2) |\n\n"
                 "Note: Errors in parentheses.\n"},
        {"a.html", "<table><caption>Table 1: Effects</caption><tr><th><th>Pay<tr><td>Cash"
                   "<td>0.5<sup>**</sup><tr><td><td>(0.2)</table><p>Note: Errors in parentheses."},
        {"a.tex", "\\def\\b#1{(#1)}\\begin{document}\\begin{table}\\caption{Effects}"
                  "\\begin{tabular}{lc}\\toprule & Pay\\\\ Cash & 0.5$^{**}$\\\\ & \\b{0.2}\\\\"
                  "\\end{tabular}\n\nNote: Errors in parentheses.\\end{table}\\end{document}"},
        {"a.docx", P("Table 1: Effects") "<tbl><tr>" TC("") TC("Pay") "</tr><tr>" TC("Cash")
                       TC("0.5**") "</tr><tr>" TC("")
                           TC("(0.2)") "</tr></tbl>" P("Note: Errors in parentheses.")}};
    for (size_t i = 0; i < PAP_COUNT(files); i++)
        assert_contains(reading_of(files[i][0], files[i][1]),
                        "\nTable 1\n|Pay|\nCash|0.5**|\n|(0.2)|\nNote: Errors in parentheses.\n");
}

static void a_merged_cell_covers_its_columns(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"a.html", "<table><tr><td><td colspan=2>Pay<tr><td>Cash<td>1.5<td>2.5</table>"},
        {"a.tex",
         "\\begin{tabular}{lcc} & \\multicolumn{2}{c}{Pay}\\\\ Cash & 1.5 & 2.5\\end{tabular}"},
        {"a.docx", "<tbl><tr>" TC("") "<tc><tcPr><gridSpan val='2'/></tcPr>" P(
                       "Pay") "</tc></tr><tr>" TC("Cash") TC("1.5") TC("2.5") "</tr></tbl>"}};
    for (size_t i = 0; i < PAP_COUNT(files); i++)
        assert_contains(reading_of(files[i][0], files[i][1]), "|Pay|<|\nCash|1.5|2.5|\n");
}

static void what_is_not_printed_is_not_read(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"a.md", "Shown. <!-- secret -->\n"},
        {"a.html", "<p>Shown.<!-- secret --><script>secret</script><span hidden>secret</span>"},
        {"a.tex", "\\begin{document}Shown. % secret\n\\iffalse secret\\fi\\end{document}secret"},
        {"a.docx", "<p><r><t>Shown.</t></r><del><r><t>secret</t></r></del>"
                   "<r><rPr><vanish/></rPr><t>secret</t></r></p>"}};
    for (size_t i = 0; i < PAP_COUNT(files); i++) {
        const char *read = reading_of(files[i][0], files[i][1]);
        assert_contains(read, "Shown.");
        assert_null(strstr(read, "secret"));
    }
}

static void input_stays_inside_the_papers_folder(void **state)
{
    (void)state;
    assert_int_equal(shell("mkdir in && echo Private. > out.tex && echo Own. > in/own.tex && "
                           "ln -s ../out.tex in/link.tex")
                         .status,
                     0);
    assert_contains(reading_of("in/a.tex", "\\input{own}"), "Own.");
    for (const char *const *name = (const char *const[]){"../out", "link", "$PWD/out", NULL}; *name;
         name++) {
        const char *read =
            reading_of("in/a.tex", shell("printf '%%s{%%s}' '\\input' \"%s\"", *name).out);
        assert_null(strstr(read, "Private"));
        assert_contains(read, "Unread: a file that it includes");
    }
}

static void a_caption_with_no_cells_is_unread(void **state)
{
    (void)state;
    assert_contains(reading_of("a.html", "<p>Table 2: Effects<p><img src=table.png>"),
                    "Unread: Table 2, which has a caption and no cells");
}

static void bad_files_and_those_past_a_limit_are_refused(void **state)
{
    (void)state;
    pap_buffer deep = {0};
    for (int i = 0; i < 600; i++)
        pap_buffer_puts(&deep, "<div>");
    const char *const files[][3] = {{"a.tex", "\\def\\a{\\a\\a}\\a", "over the limit"},
                                    {"b.tex", "\\input{b}", "over the limit"},
                                    {"a.html", deep.data, "500 levels"},
                                    {"a.md", "caf\xe9", "UTF-8"},
                                    {"a.odt", "text", ".docx"},
                                    {"a.pdf", "%PDF-1.4 cut", "damaged"}};
    for (size_t i = 0; i < PAP_COUNT(files); i++) {
        pap_paper *paper;
        write_text(files[i][0], files[i][1]);
        assert_int_equal(try_file(files[i][0], &paper), PAP_EINPUT);
        assert_contains(err.message, files[i][0]);
        assert_contains(err.message, files[i][2]);
    }
    pap_buffer_free(&deep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(one_table_reads_alike_in_each_format),
                                       scratch_test(a_merged_cell_covers_its_columns),
                                       scratch_test(what_is_not_printed_is_not_read),
                                       scratch_test(input_stays_inside_the_papers_folder),
                                       scratch_test(a_caption_with_no_cells_is_unread),
                                       scratch_test(bad_files_and_those_past_a_limit_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
