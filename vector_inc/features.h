/* The entries of feature_list.h, as numbers and as names. */
#ifndef MADWARP_VECTOR_INC_FEATURES_H
#define MADWARP_VECTOR_INC_FEATURES_H

typedef enum madwarp_feature {
#define MADWARP_FEATURE(name, cost) MADWARP_FEATURE_##name,
#include "vector_inc/feature_list.h"
#undef MADWARP_FEATURE
    MADWARP_FEATURE_COUNT,
    MADWARP_FIRST_STANDIN = MADWARP_FEATURE_sampling + 1
} madwarp_feature;

static inline const char *madwarp_feature_name(madwarp_feature feature)
{
#define MADWARP_FEATURE(name, cost) #name,
    static const char *const names[] = {
#include "vector_inc/feature_list.h"
    };
#undef MADWARP_FEATURE
    return names[feature];
}

#endif
