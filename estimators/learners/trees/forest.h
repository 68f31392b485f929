/* A random forest, tuned on its out-of-bag error: docs/learners.md. */
#ifndef PAP_FOREST_H
#define PAP_FOREST_H

#include "estimators/learners/trees/task.h"

typedef struct {
    size_t trees, min_leaf;
    size_t features;  /* columns tried in a node; 0 chooses by how many there are */
    uint32_t percent; /* of the clusters, on which a tree grows */
    bool honest; /* a tree splits on half of its clusters, and takes its means from the others */
} pap_forest_options;

void pap_forest_fit(const pap_tree_task *task, const pap_forest_options *options);

#endif
