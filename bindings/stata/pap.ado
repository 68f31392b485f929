*! pap 0.1.0: register, run and verify a pre-analysis plan. See -help pap-.
program pap, rclass
    version 14
    gettoken command rest : 0
    local program = cond(`"$PAP_BIN"' == "", "pap", `"$PAP_BIN"')
    tempfile stem
    local estimates = inlist(`"`command'"', "estimate", "run")

    * The data in memory go where the command line has the word _data.
    if regexm(`"`rest' "', "[ =]_data ") {
        preserve
        quietly save "`stem'.dta"
        restore
        local rest = regexr(`"`rest' "', "=_data ", `"="`stem'.dta" "')
        local rest = regexr(`"`rest' "', " _data ", `" "`stem'.dta" "')
    }
    if `estimates' local rest `"`rest' --table "`stem'.csv""'

    * -shell- gives no exit status, so the shell writes it down.
    local call `""`program'" `command' `rest' > "`stem'.txt" 2>&1"'
    if c(os) == "Windows" {
        shell call `call' < NUL & call echo %^errorlevel% > "`stem'.status"
    }
    else {
        shell `call' < /dev/null && echo 0 > "`stem'.status" || echo \$? > "`stem'.status"
    }
    capture erase "`stem'.dta"
    type "`stem'.txt"
    local status = real(ustrtrim(fileread("`stem'.status")))
    erase "`stem'.txt"
    erase "`stem'.status"

    if `estimates' & `status' == 0 {
        tempname table
        preserve
        quietly import delimited "`stem'.csv", clear varnames(1) asdouble stringcols(1) encoding("utf-8")
        erase "`stem'.csv"
        mkmat estimate se p ci_low ci_high df n adjusted_p, matrix(`table') rownames(id)
        restore
        matrix `table' = `table''
        matrix rownames `table' = b se pvalue ll ul df n adjusted_p
        return matrix table = `table'
    }
    return scalar status = `status'
    if !inrange(`status', 0, 4) {
        display as error "The program pap was not found. Take it from the release that this command came with,"
        display as error `"and name it: global PAP_BIN "C:/path/to/pap.exe""'
        exit 601
    }
    exit cond(`status' == 0, 0, cond(`status' == 2, 198, cond(`status' == 4, 691, 9)))
end
