#include "tests/support/scores.h"

#include <stdlib.h>

static const char *files;

static void write_plan(const char *members)
{
    json_t *plan = json_of("{'pap': 1, 'title': 'Scores', 'design': {'type': 'complete'}, "
                           "'data': {'id': 'id', 'treatment': 'd'}, " HYPOTHESES(ON("y", "")) "}");
    json_object_update(plan, json_of("{%s}", members));
    write_json("plan.json", plan);
}

void begin_sibling(const char *members)
{
    write_plan(members);
    setenv("STUDY", text_at(answer(0, "pap commit plan.json"), "study"), 1);
    assert_int_equal(shell("seq 200 | awk '{ print $1 \",\" $1 %% 2 }' > arms.csv").status, 0);
    files = "";
}

void begin_scores(const char *members)
{
    assert_int_equal(shell("rm -rf home journal").status, 0);
    answer(0, "pap keygen --no-password");
    setenv("KEY", text_at(answer(0, "pap init"), "verifier_key"), 1);
    begin_sibling(members);
}

void amend_scores(const char *members)
{
    write_plan(members);
    answer(0, "pap amend $STUDY plan.json --reason 'second thoughts'");
}

static void write_columns(const char *path, const char *arms, const char *columns,
                          const char *statement)
{
    const outcome done = shell(
        "awk -F, -v OFS=, 'function score(t, k) { m = n[d]; return (r * k %% m - (m - 1) / 2) / "
        "sqrt(m * (m + 1) / 12) + d * t * sqrt(1 / n[0] + 1 / n[1]) } "
        "NR == FNR { n[$2]++; next } FNR == 1 { print \"%s\" } "
        "{ id = $1; d = $2; r = seen[d]++; name = \"n\" id * 7919 %% 1009; village = id %% 40; "
        "x = id * 61 %% 97; flag = w = 1; took = d; "
        "if (n[0] && n[1]) { y = score(0, 1); z = score(0, 131); a = score(0, 137); "
        "b = score(0, 139) } %s; print %s }' %s %s > %s",
        columns, statement, columns, arms, arms, path);
    assert_string_equal(done.err, "");
}

void draw_scores(unsigned first, unsigned last, const char *columns)
{
    assert_int_equal(shell("seq %u %u | sed 's/$/,0/' > units.csv", first, last).status, 0);
    write_columns("roster.csv", "units.csv",
                  pap_arena_printf(&test_arena, "id%s%s", *columns ? "," : "", columns), "");
    answer(0, "rm -f drawn.csv; pap assign $STUDY roster.csv -o drawn.csv");
    assert_int_equal(
        shell("awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == \"d\") at = i; next } "
              "{ print $1 \",\" $at }' drawn.csv %s arms.csv",
              first == 1 ? ">" : ">>")
            .status,
        0);
}

void write_scores(const char *path, const char *statement)
{
    write_columns(path, "arms.csv", "id,d,name,village,y,z,a,b,x,flag,w,took", statement);
}

void run_more(const char *path, const char *statement, const char *flags)
{
    write_scores(path, statement);
    answer(0, "pap run $STUDY %s %s", path, flags);
    files = pap_arena_printf(&test_arena, "%s --data %s", files, path);
}

void run_scores(const char *statement)
{
    run_more("trial.csv", statement, "");
}

json_t *judge_scores(int status, const char *claims, const char *policy)
{
    if (claims)
        write_text("claims.csv", claims);
    if (policy)
        write_json("policy.json", json_of("{%s}", policy));
    return judge_paper(status, pap_arena_printf(&test_arena, "%s%s%s", files,
                                                claims ? " --claims claims.csv" : "",
                                                policy ? " --policy policy.json" : ""));
}
