{smcl}
{title:Title}

{p 4 4}{cmd:pap} {hline 2} Register, run and verify a pre-analysis plan

{title:Syntax}

{p 8 16}{cmd:pap} {it:command} [{it:arguments}]

{p 4 4}It takes the words of the program pap; {cmd:pap --help} lists them. Write {cmd:_data} in place of a
file's name for the data in memory.

{title:Examples}

{p 8}{cmd:. pap check plan.yaml --data _data}{p_end}
{p 8}{cmd:. pap estimate plan.yaml _data}{p_end}
{p 8}{cmd:. matrix list r(table)}{p_end}
{p 8}{cmd:. pap run 1a2b3c4d _data}{p_end}
{p 8}{cmd:. pap verify bundle.json --data _data --paper paper.pdf --trust registry.key}{p_end}

{title:Remarks}

{p 4 4}{cmd:commit}, {cmd:assign} and {cmd:run} log an entry at once, and it cannot be taken back. For a key with a
password, name a file that holds it in the environment's PAP_PASSWORD_FILE.

{p 4 4}If the program is not on the PATH, name it: {cmd:global PAP_BIN "C:/path/to/pap.exe"}. Its output appears when it
has finished.

{p 4 4}The return code is 9 for a paper that is refuted or unproven, 198 for bad input, and 691 if the disk or the
network fails.

{p 4 4}This command has not been run in Stata by its authors.

{title:Stored results}

{p 4}{cmd:r(status)}: pap's exit status{p_end}
{p 4}{cmd:r(table)}: after {cmd:estimate} and {cmd:run}, a column for each hypothesis{p_end}
