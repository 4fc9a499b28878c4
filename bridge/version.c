/* The release that this library belongs to. */
#include "config.h"
#include "madwarp.h"

const char *madwarp_version(void)
{
    return PACKAGE_VERSION;
}
