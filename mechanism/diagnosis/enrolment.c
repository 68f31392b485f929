#include "mechanism/diagnosis/enrolment.h"

#include "estimators/numeric/ranking.h"

enum { LARGEST_WHOLE_BLOCK = 12 };

double *pap_enrolment_draw(pap_arena *arena, const pap_frame *frame, pap_random *random)
{
    const pap_layout *layout = &frame->layout;
    double *keys = PAP_NEW(arena, double, frame->study_clusters);
    for (size_t c = 0; c < frame->study_clusters; c++)
        keys[c] = pap_random_uniform(random);
    if (layout->blocks > 1 && layout->clusters <= LARGEST_WHOLE_BLOCK * layout->blocks) {
        double *of_block = PAP_NEW(arena, double, layout->blocks);
        for (size_t b = 0; b < layout->blocks; b++)
            of_block[b] = pap_random_uniform(random);
        for (size_t c = 0; c < layout->clusters; c++)
            keys[frame->study_cluster[c]] = of_block[layout->cluster_block[c]];
    }
    const uint32_t *order = pap_rows_by_value(arena, keys, frame->study_clusters);
    for (size_t place = 0; place < frame->study_clusters; place++)
        keys[order[place]] = (double)(place + 1) / (double)frame->study_clusters;
    return keys;
}
