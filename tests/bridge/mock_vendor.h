/* A vendor's library for a machine with several cards, which can be opened and closed but run nothing. */
#ifndef MADWARP_TESTS_BRIDGE_MOCK_VENDOR_H
#define MADWARP_TESTS_BRIDGE_MOCK_VENDOR_H

#include "backends/gpu/device.h"
#include "backends/gpu/work.h"

enum { MOCK_CARD_COUNT = 4 };

/* Each trouble makes another call fail, from the first that opens a card to the last. */
typedef enum mock_trouble {
    MOCK_FREE,
    MOCK_TAKEN,              /* by another process, in exclusive-process mode */
    MOCK_OTHER_ARCHITECTURE, /* the module does not load */
    MOCK_FULL                /* there is no room for a second stream */
} mock_trouble;

typedef struct mock_card {
    mock_trouble trouble;
    int contexts, modules, streams; /* that this process holds */
} mock_card;

/* A card reports its position here plus 1 as its number of processors. */
extern mock_card mock_cards[MOCK_CARD_COUNT];

extern const platform mock_platform;

#endif
