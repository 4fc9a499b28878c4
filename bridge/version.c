/* The release that this library belongs to. */
#include "bridge/madwarp.h"
#include "config.h"

const char *madwarp_version(void)
{
    return PACKAGE_VERSION;
}
