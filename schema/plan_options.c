/* The keys of a plan. */
#include "schema/plan.h"

#define VALUE_SCHEMA "{\"type\": [\"string\", \"number\", \"boolean\"]}"
#define VALUES_SCHEMA                                                                              \
    "{\"anyOf\": [" VALUE_SCHEMA ", {\"type\": \"array\", \"items\": " VALUE_SCHEMA "}]}"

const char *const pap_design_types[] = {"complete", "bernoulli", "observational", NULL};
const char *const pap_alternatives[] = {"two_sided", "greater", "less", NULL};
const char *const pap_roles[] = {"primary", "secondary", NULL};

static const pap_option about[] = {
    {"authors", PAP_OPTION_TEXTS, .help = "the authors' names"},
    {"abstract", PAP_OPTION_TEXT, .help = "what the study asks, and how"},
    {"intervention", PAP_OPTION_TEXT, .help = "what the treated receive"},
    {"country", PAP_OPTION_TEXTS, .help = "where the study takes place"},
    {"dates", PAP_OPTION_ANY, .help = "when: some text, or an object such as start and end"},
    {"keywords", PAP_OPTION_TEXTS, .help = "words by which to find the study"},
    {"ethics_approval", PAP_OPTION_ANY, .help = "the board and its reference"},
    {"planned_sample", PAP_OPTION_ANY, .help = "the planned numbers of units and clusters"},
    {"registrations", PAP_OPTION_ANY, .help = "the study's numbers in other registries"},
    {"funding", PAP_OPTION_TEXTS, .help = "who pays"},
    {"notes", PAP_OPTION_TEXT, .help = "anything else for readers"},
    {0}};

static const pap_option people[] = {
    {"authors", PAP_OPTION_TEXTS, .help = "co-authors' public keys; each acts after pap cosign"},
    {"custodian", PAP_OPTION_TEXT, .help = "the public key of whoever holds the data"},
    {"analysts", PAP_OPTION_TEXTS, .help = "public keys of those who may predict folds"},
    {0}};

static const pap_option data[] = {
    {"table", PAP_OPTION_TEXT, .help = "the table that is analysed, if the plan has several"},
    {"id", PAP_OPTION_COLUMN, .help = "the column that names each unit", .required = true},
    {"treatment", PAP_OPTION_COLUMN,
     .help = "the column of the assigned arm; an observational plan of models needs none"},
    {"covariates", PAP_OPTION_COLUMNS, .help = "columns measured before treatment",
     .fallback = "[]"},
    {"categorical", PAP_OPTION_COLUMNS, .help = "covariates whose numbers are labels",
     .fallback = "[]"},
    {"missing", PAP_OPTION_ANY, .help = "codes of a missing value, beside empty, NA, NaN and .",
     .fallback = "[]", .schema = VALUES_SCHEMA},
    {0}};

#define SHARES_SCHEMA                                                                              \
    "{\"type\": [\"number\", \"object\"], \"additionalProperties\": {\"type\": \"number\"}}"
#define NAMED_SHARES_SCHEMA "{\"type\": \"object\", \"additionalProperties\": " SHARES_SCHEMA "}"

static const pap_option design[] = {
    {"type", PAP_OPTION_CHOICE,
     .help = "complete (a fixed number treated in each block), bernoulli (independent draws) or "
             "observational",
     .required = true, .choices = pap_design_types},
    {"p", PAP_OPTION_ANY, .help = "the share treated, or an object from each arm to its share",
     .schema = SHARES_SCHEMA},
    {"p_by_block", PAP_OPTION_ANY, .help = "the blocks that have a p of their own, each with it",
     .schema = NAMED_SHARES_SCHEMA},
    {"factors", PAP_OPTION_ANY, .help = "the columns of further treatments, each with its own p",
     .schema = NAMED_SHARES_SCHEMA},
    {"remainders", PAP_OPTION_CHOICE,
     .help = "where shares do not divide a block: cancel across blocks, or independent",
     .choices = PAP_CHOICES("cancel", "independent")},
    {"block", PAP_OPTION_COLUMN, .help = "the column of blocks, strata or pairs"},
    {"units", PAP_OPTION_INTEGER, .help = "the planned number of units", .min = 1, .max = 1e9},
    {"cluster", PAP_OPTION_COLUMN, .help = "the column of groups that are assigned together"},
    {0}};

static const pap_option folds[] = {
    {"count", PAP_OPTION_INTEGER,
     .help = "the number of folds; all leaves out one cluster at a time", .fallback = "5", .min = 2,
     .max = PAP_MAX_FOLDS, .choices = PAP_CHOICES("all")},
    {"by", PAP_OPTION_CHOICE, .help = "block keeps each block in one fold",
     .choices = PAP_CHOICES("block")},
    {"file", PAP_OPTION_TEXT, .help = "a table of id and fold, from 1, committed with the plan"},
    {0}};

static const pap_option condition[] = {
    {"column", PAP_OPTION_COLUMN, .help = "a column measured before treatment", .required = true},
    {"equals", PAP_OPTION_ANY, .help = "its value, or a list of values", .schema = VALUES_SCHEMA},
    {"min", PAP_OPTION_NUMBER, .help = "its least value, included"},
    {"max", PAP_OPTION_NUMBER, .help = "its greatest value, included"},
    {0}};

static const pap_option average[] = {
    {"column", PAP_OPTION_COLUMN, .help = "a regressor's column", .required = true},
    {"contrast", PAP_OPTION_ANY, .help = "the two values that it is set to", .required = true,
     .schema =
         "{\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2, \"items\": " VALUE_SCHEMA "}"},
    {"at", PAP_OPTION_ANY, .help = "further columns, each with the value that it is set to",
     .schema = "{\"type\": \"object\", \"additionalProperties\": " VALUE_SCHEMA "}"},
    {0}};

static const pap_option hypothesis[] = {
    {"id", PAP_OPTION_TEXT, .help = "a short name, which tests and claims use", .required = true},
    {"description", PAP_OPTION_TEXT, .help = "the hypothesis in words"},
    {"label", PAP_OPTION_TEXT, .help = "its name, as the paper prints it"},
    {"model", PAP_OPTION_ANY, .help = "the id of one of the plan's models, or a model in place",
     .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"$ref\": \"#/definitions/models\"}]}"},
    {"term", PAP_OPTION_TEXT, .help = "a coefficient, or an expression in coefficients"},
    {"terms", PAP_OPTION_TEXTS, .help = "several terms, for a joint test that all are 0"},
    {"average", PAP_OPTION_OBJECT, .help = "the mean prediction at two values of a column",
     .fields = average},
    {"compare", PAP_OPTION_CHOICE, .help = "how an average's two means are compared",
     .choices = PAP_CHOICES("difference", "ratio")},
    {"exponentiate", PAP_OPTION_FLAG, .help = "report the term's exponential, as an odds ratio"},
    {"null", PAP_OPTION_ANY,
     .help =
         "the value that is tested: by default 0, or 1 for a ratio; [low, high] for equivalence",
     .schema = "{\"type\": [\"number\", \"array\"], \"items\": {\"type\": \"number\"}}"},
    {"level", PAP_OPTION_NUMBER, .help = "of the interval; by default 0.95", .min = 0, .max = 1,
     .open = true},
    {"table", PAP_OPTION_TEXT, .help = "the table that holds the outcome, if not the default one"},
    {"outcome", PAP_OPTION_COLUMN, .help = "the outcome's column, or a derived one"},
    {"combine", PAP_OPTION_ANY, .help = "in place of an outcome, weights on other hypotheses",
     .schema = "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"number\"}}"},
    {"role", PAP_OPTION_CHOICE, .help = "primary or secondary", .fallback = "\"primary\"",
     .choices = pap_roles},
    {"alternative", PAP_OPTION_CHOICE, .help = "the direction of the test",
     .fallback = "\"two_sided\"",
     .choices = PAP_CHOICES("two_sided", "greater", "less", "equivalent")},
    {"dataset", PAP_OPTION_TEXT, .help = "which of the plan's datasets holds the outcome"},
    {"treatment", PAP_OPTION_COLUMN, .help = "its own treatment column, as in a factorial design"},
    {"covariates", PAP_OPTION_COLUMNS, .help = "its own covariates, in place of the plan's"},
    {"contrast", PAP_OPTION_ANY, .help = "[treated, control]: values, or lists of values to pool",
     .schema =
         "{\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2, \"items\": " VALUES_SCHEMA "}"},
    {"where", PAP_OPTION_OBJECTS,
     .help = "a subgroup: an expression, or conditions that must all hold", .or_text = true,
     .fields = condition},
    {"estimator", PAP_OPTION_OBJECT,
     .help = "the method and its options, such as {\"method\": \"ols\"}"},
    {0}};

static const pap_option summary[] = {
    {"id", PAP_OPTION_TEXT, .help = "a short name, which claims use", .required = true},
    {"value", PAP_OPTION_TEXT, .help = "a summary, such as mean(age, na.rm = TRUE)",
     .required = true},
    {"label", PAP_OPTION_TEXT, .help = "its name, as the paper prints it"},
    {"table", PAP_OPTION_TEXT, .help = "the table that it describes, if not the default one"},
    {"dataset", PAP_OPTION_TEXT, .help = "which of the plan's datasets it describes"},
    {0}};

const pap_option pap_estimator_options[] = {
    {"method", PAP_OPTION_TEXT,
     .help = "the estimator: by default crossfit, or aipw in an observational design"},
    {"version", PAP_OPTION_INTEGER, .help = "the version of its arithmetic; by default the latest",
     .min = 1, .max = 1000},
    {0}};

const pap_option pap_test_options[] = {
    {"id", PAP_OPTION_TEXT, .help = "a short name, unlike any hypothesis's", .required = true},
    {"rule", PAP_OPTION_TEXT, .help = "how the family is tested", .fallback = "\"holm\""},
    {"of", PAP_OPTION_TEXTS, .help = "the ids of its hypotheses", .required = true},
    {"alpha", PAP_OPTION_NUMBER, .help = "its level", .fallback = "0.05", .min = 0, .max = 1,
     .open = true},
    {0}};

const pap_option pap_derivation_options[] = {
    {"name", PAP_OPTION_COLUMN, .help = "the new column's name", .required = true},
    {"op", PAP_OPTION_TEXT, .help = "how it is built", .required = true},
    {"of", PAP_OPTION_COLUMNS, .help = "the columns that it is built from", .required = true},
    {0}};

const pap_option pap_plan_options[] = {
    {"$schema", PAP_OPTION_TEXT, .help = "the file from pap schema, for completion in an editor"},
    {"pap", PAP_OPTION_INTEGER, .help = "the version of the plan's format, which is 1",
     .required = true},
    {"title", PAP_OPTION_TEXT, .help = "the study's title", .required = true},
    {"about", PAP_OPTION_OBJECT, .help = "what a trial registry asks for", .fields = about},
    {"documents", PAP_OPTION_TEXTS, .help = "files to commit with the plan, such as its prose"},
    {"related", PAP_OPTION_TEXTS, .help = "the authors' other studies of the same units"},
    {"people", PAP_OPTION_OBJECT, .help = "others who may add to the study", .fields = people},
    {"sources", PAP_OPTION_ANY, .help = "the files that the plan reads, by name",
     .fields = pap_source_options},
    {"tables", PAP_OPTION_ANY, .help = "tables that the plan builds, each a list of steps",
     .fields = pap_step_options},
    {"data", PAP_OPTION_OBJECT, .help = "the columns of the data", .required = true,
     .fields = data},
    {"datasets", PAP_OPTION_TEXTS, .help = "names of files that arrive at different times"},
    {"derive", PAP_OPTION_OBJECTS, .help = "columns that the plan builds, in order"},
    {"design", PAP_OPTION_OBJECT, .help = "how treatment is assigned", .required = true,
     .fields = design},
    {"folds", PAP_OPTION_OBJECT, .help = "how units are split for cross-fitting", .fallback = "{}",
     .fields = folds},
    {"models", PAP_OPTION_OBJECTS, .help = "regressions and other models, which hypotheses name"},
    {"hypotheses", PAP_OPTION_OBJECTS, .help = "the effects to estimate", .required = true,
     .fields = hypothesis},
    {"tests", PAP_OPTION_OBJECTS, .help = "the decisions; by default Holm at 0.05 for each role"},
    {"describe", PAP_OPTION_OBJECTS, .help = "numbers to report, which are not tested",
     .fields = summary},
    {"pinned", PAP_OPTION_ANY, .help = "written by pap commit: the digests of the plan's files"},
    {0}};
