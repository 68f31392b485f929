/* One verification under way: what its steps and checks share. */
#ifndef PAP_VERIFICATION_H
#define PAP_VERIFICATION_H

#include "mechanism/plan/columns.h"
#include "study/run/inputs.h"
#include "verifier/claims/findings.h"

/* A data file as one request reads it. */
typedef struct pap_reading {
    size_t file;
    pap_digest request;
    pap_table *table; /* NULL if the file cannot be read so, or is no content of the study */
    json_t *manifest; /* NULL if the file cannot be read so */
    struct pap_reading *next;
} pap_reading;

/* The files that together are a data entry's content. Each array has a value for every source. */
typedef struct {
    pap_table **tables; /* NULL where no file is it, or none is needed */
    const char **paths;
    size_t *files;
    pap_names lacking; /* the sources that no file is */
} pap_cover;

/* A data file that was given. */
typedef struct {
    const char *argument; /* SOURCE=FILE, or a bare path */
    const char *path, *name;
    const char *role; /* the source that it is, in a plan with tables */
    size_t rows;
    const pap_data *content; /* the first data entry that it is; NULL if none */
    const char *difference;  /* without one: how it differs from the nearest */
} pap_source;

/* A logged result, and its replay. */
typedef struct {
    const pap_logged_result *logged;
    pap_result *as_logged;
    pap_cover *covers;          /* for each of logged->rests_on */
    const pap_cover **readings; /* the same, but NULL where a file is lacking */
    size_t covered;             /* how many of those there are */

    bool tried;
    pap_inputs **inputs;  /* likewise */
    pap_result **steps;   /* likewise: the result once that dataset is analysed */
    pap_result *replayed; /* the last step; NULL if there is none, or one failed */
    pap_status status;    /* of the step that failed */
    bool misassigned;     /* it failed since the data departs from the registry's draw */
    pap_error failure;
    pap_names differences; /* between `replayed` and the logged result */
} pap_attempt;

/* The reasons that came with a question, in the order in which they were said. */
typedef struct pap_asked {
    pap_reason reason;
    struct pap_asked *next;
} pap_asked;

typedef struct {
    pap_asked *first, *last;
} pap_asked_list;

typedef struct {
    const pap_verify_request *request; /* with a paper, its claims include the paper's results */
    const pap_claims *typed;           /* the claims as they were given with a paper, or NULL */
    pap_verdict *verdict;
    const pap_history *history;
    pap_source *sources;
    pap_reading *readings;
    pap_attempt *attempts;         /* one for each of the history's results */
    pap_attempt *chosen;           /* NULL if no result is logged */
    pap_report report;             /* its result, as the paper reports it */
    const pap_position *positions; /* of its hypotheses */
    pap_names unrejected;          /* claimed findings that no registered test rejects */
    const bool *sealed;  /* for each hypothesis: a custodian vouches for it, whatever else does */
    double *shares_lost; /* likewise: its attrition, once `unbiased` has run */
    const pap_reason *foremost; /* a reason that comes before all others, or NULL */
    pap_arena *arena;           /* the verdict's */
    pap_status status;          /* of the environment, with `err` */
    pap_error *err;
    pap_asked_list asked[PAP_VERIFY_CHECKS][PAP_CHECK_FAIL + 1];
} pap_verification;

/* As pap_check_say, with what to ask the authors if the sentence counts against the study. */
pap_reason *pap_reason_say(pap_verification *verification, pap_check *check, pap_grade grade,
                           const char *ask, const char *format, ...) PAP_FORMAT(5, 6);

/* Says "What: a, b." unless there are no ids. */
void pap_say_of(pap_verification *verification, pap_check *check, pap_grade grade, const char *ask,
                const char *what, pap_names ids);
void pap_note_of(pap_verification *verification, pap_check *check, const char *what, pap_names ids);

/* Opens the sentence of a check that another check's failure has stopped. It is no reason. */
#define PAP_NOT_CHECKED "Not checked"

/* These finish the verdict, in this order, once every check has run. */
void pap_reasons_gather(const pap_verification *verification);
void pap_verdict_blind(const pap_verification *verification);
void pap_headline_write(const pap_verification *verification);

/* Reads the data files, and fills in `sources` and each attempt's readings. */
PAP_MUST_USE pap_status pap_sources_read(pap_verification *verification);
void pap_sources_free(pap_verification *verification);

/* Whether a row holds on any logged result, as an exploratory one that only another version of the
 * plan knows must. Sets `reported` if any of them has its hypothesis. */
bool pap_matches_another(const pap_verification *verification, const pap_claim *claim,
                         bool *reported);

/* Whether the files given cover all the data that it rests on. */
bool pap_attempt_is_whole(const pap_attempt *attempt);

/* The result to judge. */
pap_attempt *pap_attempt_choose(const pap_verification *verification);

/* Replays it, once, on the files that fit it. Gives whether the whole result was reproduced. */
bool pap_attempt_replay(pap_verification *verification, pap_attempt *attempt);
void pap_attempt_free(pap_attempt *attempt);

/* How a logged result differs from a replayed one, in words. A script model gets more room. */
pap_names pap_results_differ(pap_arena *arena, const json_t *logged, const json_t *replayed,
                             bool scripted);

/* Copies a finding between results, which may be of different versions of the plan. */
void pap_finding_copy(const pap_finding *from, pap_finding *to);

/* A copy of the result under another version of the plan, with what the two have in common. */
pap_result *pap_result_under(const pap_plan *plan, const pap_result *result);

/* The data entry behind a hypothesis in the chosen result; NULL if it is pending. */
const pap_data *pap_verification_data(const pap_verification *verification,
                                      const pap_hypothesis *hypothesis);

/* The hypothesis's columns that differ between two data entries, of those that both plans read. */
pap_names pap_verification_changed(const pap_verification *verification,
                                   const pap_hypothesis *hypothesis, const pap_data *before,
                                   const pap_data *after);

bool pap_plan_runs_script(const pap_plan *plan);

/* Words for the checks. */
const char *pap_result_words(const pap_verification *verification, const pap_logged_result *result);
const char *pap_data_words(const pap_verification *verification, const pap_data *data);
const char *pap_reason_words(const pap_verification *verification, const pap_entry *entry);
const char *pap_failure_words(const pap_verification *verification, const pap_plan *plan,
                              const pap_error *failure);
char *pap_one_line(char *text); /* in place, as pap_check_say makes it */
const char *pap_some_words(pap_arena *arena, const pap_names *names);
const char *pap_finding_words(pap_arena *arena, const pap_finding *finding);

/* Says in `check` whether changing one fold's outcomes moves that fold's adjustments in `result`,
 * which kept its units. */
void pap_probe_leak(pap_verification *verification, const pap_inputs *inputs,
                    const pap_result *result, pap_check *check);

/* What the units that each hypothesis lost could hide. It fills in `shares_lost`. */
void pap_judge_attrition(pap_verification *verification, pap_check *check);

/* Fills in the verdict's evidence, once it has its standings and claimed findings. */
void pap_judge_evidence(pap_verification *verification);

/* The number of units against the planned one. */
void pap_judge_sample_size(pap_verification *verification, pap_check *check);

/* Whether the entry is by a custodian who is no author. */
bool pap_is_custodians(const pap_history *history, const pap_entry *entry);

/* Whether a custodian sealed this entry before anyone else saw any version of its dataset. */
bool pap_data_was_unseen(const pap_history *history, const pap_data *data);

/* The checks, one file each in checks/. The first adds to one of the record's. They run in the
 * verdict's order, and most only if a result is chosen. */
void pap_check_complete(pap_verification *verification, pap_check *check);
void pap_check_order(pap_verification *verification, pap_check *check);
void pap_check_data(pap_verification *verification, pap_check *check);
void pap_check_assignment(pap_verification *verification, pap_check *check);
void pap_check_replay(pap_verification *verification, pap_check *check);
void pap_check_unbiased(pap_verification *verification, pap_check *check);
void pap_check_size(pap_verification *verification, pap_check *check);
void pap_check_claims(pap_verification *verification, pap_check *check);
void pap_check_policy(pap_verification *verification, pap_check *check);

#endif
