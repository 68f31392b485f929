/* Everything that an estimate may rest on: its id, the best guarantee that it leaves, and its words.
 * A finding lists its assumptions in this order, and a logged finding is read back by their words. */
ASSUMPTION(SHRUNK, PAP_FIXED,
           "The estimate is shrunk by a factor in the plan, so its bias is that fixed share of "
           "the effect.")
ASSUMPTION(KNOWN_P_COMPLETE, PAP_ASYMPTOTIC,
           "known_p takes draws as independent, but a fixed number is treated, which adds a bias "
           "that vanishes as the sample grows.")
ASSUMPTION(ANALYSTS_BLIND, PAP_ASSUMED,
           "Each analyst is assumed to have learnt nothing of the outcomes or treatment of the "
           "fold they predict, as from another analyst.")
ASSUMPTION(SUBGROUP_CUTS_BLOCKS, PAP_ASYMPTOTIC,
           "The subgroup cuts across blocks, so chance decides which of them have both arms in "
           "it; the bias vanishes in large blocks.")
ASSUMPTION(BLOCKS_DROPPED, PAP_ASYMPTOTIC,
           "The draw left some blocks with one arm, and they are left out; that bias vanishes in "
           "large blocks.")
ASSUMPTION(CLUSTER_RATIO, PAP_ASYMPTOTIC,
           "With clusters of unequal size each mean is a ratio, whose bias vanishes as clusters "
           "are added.")
ASSUMPTION(WEIGHTED_RATIO, PAP_ASYMPTOTIC,
           "A weighted mean is a ratio, whose bias vanishes in large samples.")
ASSUMPTION(FITTED_IN_SAMPLE, PAP_ASYMPTOTIC,
           "The regression is fitted on the rows that it adjusts, which adds a bias that vanishes "
           "in large samples.")
ASSUMPTION(LINEAR_CONTROLS, PAP_ASSUMED,
           "The controls are taken to hold everything that drives both treatment and outcome, and "
           "to enter linearly.")
ASSUMPTION(SAME_EFFECT_IN_BLOCKS, PAP_ASSUMED,
           "The share treated differs between blocks, so a regression on block dummies needs the "
           "effect to be the same in each.")
ASSUMPTION(SELECTED_IN_SAMPLE, PAP_ASYMPTOTIC,
           "Controls are chosen and fitted on the rows that they adjust, which adds a bias that "
           "vanishes in large samples.")
ASSUMPTION(SPARSE_CONTROLS, PAP_ASSUMED,
           "The controls are taken to hold everything that drives both treatment and outcome, and "
           "a few of them, entered linearly, to be nearly enough.")
ASSUMPTION(GOOD_LEARNERS, PAP_ASYMPTOTIC,
           "The bias vanishes in large samples if the learners predict well. Where effects "
           "differ, each counts by how much the covariates leave its treatment to chance.")
ASSUMPTION(DOUBLY_ROBUST, PAP_ASYMPTOTIC,
           "The bias vanishes in large samples if every unit could have been in either arm, and "
           "the outcome model or the propensity is right; the interval needs both to be nearly "
           "so.")
ASSUMPTION(SPARSE_ARMS, PAP_ASYMPTOTIC,
           "The bias vanishes in large samples if the arms overlap and each one's mean outcome is "
           "linear in a few of the covariates. The interval is for the effect at this sample's "
           "covariates.")
ASSUMPTION(EXCLUSION, PAP_ASYMPTOTIC,
           "The bias vanishes in large samples if the instruments move the outcome only through "
           "the endogenous column, and move that one way for everyone; the effect is that among "
           "those whom they move.")
ASSUMPTION(RANDOM_INSTRUMENTS, PAP_ASSUMED,
           "The instruments are taken to be as good as random, given the covariates.")
ASSUMPTION(SPARSE_INSTRUMENTS, PAP_ASYMPTOTIC,
           "A few of the controls and instruments, entered linearly, must be nearly enough.")
ASSUMPTION(INSTRUMENTS_MISSING, PAP_ASSUMED,
           "Rows that lack the endogenous column or an instrument are taken to be missing at "
           "random.")
ASSUMPTION(MONOTONE_ATTRITION, PAP_ASSUMED,
           "The bounds hold for units observed in either arm, if treatment moves attrition one "
           "way for everyone.")
ASSUMPTION(ADAPTED, PAP_ADAPTIVE,
           "It accepts some bias for less variance; its standard error, p and interval are those "
           "of the unbiased estimate.")
ASSUMPTION(MANUAL, PAP_ASSUMED,
           "It is run outside pap, which cannot check it.")
ASSUMPTION(NO_CONFOUNDING, PAP_ASSUMED,
           "Treatment was not randomised, so nothing left out of the analysis may drive both it "
           "and the outcome.")
ASSUMPTION(HONEST_SCRIPT, PAP_ASSUMED,
           "Its script is assumed to read only the files that it is handed, and to have no "
           "outcomes or treatments built in, unless it was committed before `pap assign` drew "
           "treatment.")
ASSUMPTION(SCALED_BY_SAMPLE, PAP_ASYMPTOTIC,
           "A derived column is scaled or trimmed by this sample, which adds a bias that vanishes "
           "as the sample grows.")
ASSUMPTION(INDEPENDENT_TREATMENTS, PAP_ASSUMED,
           "It conditions on another treatment, which is assumed to have been drawn independently "
           "of its own.")
ASSUMPTION(OUTCOME_SPANS_UNITS, PAP_ASYMPTOTIC,
           "The outcome is built from other units' outcomes, as a z-score is, which adds a bias that "
           "vanishes as the sample grows.")
ASSUMPTION(OUTCOME_FOLLOWS_TREATMENT, PAP_ASSUMED,
           "The outcome is built from the treatment, so the way it is built is assumed not to make a "
           "difference between the arms.")
ASSUMPTION(LATER_KEEP, PAP_ASSUMED,
           "A step drops rows by something that is not baseline, and treatment is assumed not to "
           "affect which.")
ASSUMPTION(LATER_CONTROL, PAP_ASSUMED,
           "A subgroup, weight or control is not baseline, and treatment is assumed not to affect "
           "it.")
ASSUMPTION(SOURCE_UNSETTLED, PAP_ASSUMED,
           "It selects or adjusts by a column that may come from a baseline source or from a later "
           "one. The files will settle which; listing a join's columns settles it now.")
ASSUMPTION(OUTCOMES_MISSING, PAP_ASSUMED,
           "Some outcomes are missing, and treatment is assumed not to affect which.")
ASSUMPTION(TREATMENT_MISSING, PAP_ASSUMED,
           "Rows with no treatment are left out, and are assumed never to have been part of the "
           "comparison.")
ASSUMPTION(LIKELIHOOD, PAP_ASYMPTOTIC,
           "It is fitted by maximum likelihood, whose bias vanishes in large samples; a coefficient "
           "is an effect given the model's other terms, if the model is right.")
ASSUMPTION(CENSORING, PAP_ASYMPTOTIC,
           "The bias vanishes in large samples if, given the model's terms, being censored says "
           "nothing of when the event would have come.")
ASSUMPTION(MODELLED_COVARIANCE, PAP_ASYMPTOTIC,
           "Its errors rest on the model's own covariance, and a row that is absent is taken to be "
           "missing at random, given the rows that are there.")
ASSUMPTION(SAMPLE_CORRELATION, PAP_ASYMPTOTIC,
           "A correlation is a ratio, whose bias vanishes in large samples.")
ASSUMPTION(IMPUTED, PAP_ASSUMED,
           "Missing values are imputed, and so are taken to be missing at random, given the columns "
           "that impute them.")
ASSUMPTION(STOPPED, PAP_ASYMPTOTIC,
           "The trial stopped at this look because the estimate was large, which exaggerates it; "
           "the test's own estimate is median-unbiased.")
ASSUMPTION(GAP_BY_CHANCE, PAP_ASSUMED,
           "A subgroup, weight or control differs between the arms more than a draw makes likely, "
           "and treatment is assumed not to have changed it.")
ASSUMPTION(ROWS_INCOMPLETE, PAP_ASSUMED,
           "Rows that lack a regressor, weight or cluster are left out, and treatment is assumed "
           "not to affect which.")
ASSUMPTION(NOT_DRAWN, PAP_ASSUMED,
           "The term is in columns that were not drawn at random, so it is an effect only if "
           "nothing left out of the model drives both them and the outcome.")
ASSUMPTION(SCRIPT_MODEL, PAP_ASSUMED,
           "Its script is run again, but what it estimates, and whether its errors are right, is "
           "not checked.")
ASSUMPTION(PARALLEL_TRENDS, PAP_ASSUMED,
           "Without treatment, each cohort's mean would have moved as its controls' did, given any "
           "covariates; and nobody responds before being treated.")
ASSUMPTION(CONTINUITY, PAP_ASSUMED,
           "Nothing but treatment jumps at the cutoff, and units cannot choose their side of it. The "
           "effect is that at the cutoff.")
ASSUMPTION(SEQUENTIAL_FOLDS, PAP_ASYMPTOTIC,
           "Each fold is judged by a fit to the earlier ones, so the bias vanishes in large samples. "
           "It describes those fits, and not the best that could be had.")
