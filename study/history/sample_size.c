#include "study/history/sample_size.h"

size_t pap_units_planned(const pap_history *history)
{
    const pap_version *version = pap_history_latest(history);
    if (history->roster_count)
        version = history->rosters->version;
    if (history->data_count && history->data->version < version)
        version = history->data->version;
    return version->plan ? version->plan->design.units : 0;
}

bool pap_units_are_off(size_t planned, size_t actual)
{
    const size_t gap = actual > planned ? actual - planned : planned - actual;
    return planned && gap > planned / 10;
}

bool pap_roster_fixed_sample(const pap_history *history, const pap_data *data)
{
    return data->roster_count == 1 && !history->rosters->of_clusters;
}
