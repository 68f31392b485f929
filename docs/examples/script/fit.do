* A model for pap: stata-se -b do fit.do IN OUT. It gives a median regression's coefficient.
* NOT RUN: pap's tests have no Stata. Try it with `pap estimate` before you commit a plan.
args in out
local seed : environment PAP_SEED
set seed `seed'

import delimited using "`in'", clear asdouble case(preserve) encoding("utf-8")
qreg earnings treated, vce(robust)

* Stata's exit status is 0 even after an error. pap notices one by the lack of OUT, so write it last.
file open terms using "`out'", write replace
file write terms "term,estimate,se,df" _n
file write terms "gap," %24.17e (_b[treated]) "," %24.17e (_se[treated]) "," (e(df_r)) _n
file close terms
