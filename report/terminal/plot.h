/* Small plots for the terminal. */
#ifndef PAP_TERMINAL_PLOT_H
#define PAP_TERMINAL_PLOT_H

#include "report/html/plot.h"

/* Prints the plot's lines, points and guides in characters, with a legend; it shows no other mark.
 * Where series meet, the first is seen. */
void pap_plot_print(const pap_plot *plot);

#endif
