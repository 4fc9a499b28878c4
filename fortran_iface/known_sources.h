/* The files of madevent that the features were tested with. Define MADWARP_KNOWN(file, checksum), then
 * include this file. `madwarp checksums DIR` prints the lines that are missing for a directory. */

/* 3.5.7 */
MADWARP_KNOWN("DiscreteSampler.f", "a3286d6ac24daade")
MADWARP_KNOWN("dsample.f", "92cd90858cc91bbb")
MADWARP_KNOWN("ranmar.f", "6af9d4f6a5c2fe61")
MADWARP_KNOWN("addmothers.f", "9657b4e2ed0bee6c")
MADWARP_KNOWN("auto_dsig.f", "64b4a7b1616756ad")
MADWARP_KNOWN("auto_dsig1.f", "793a118feec81f72")
MADWARP_KNOWN("cluster.f", "05c5e6f264ca3bf3")
MADWARP_KNOWN("cuts.f", "b4a00f5754390e13")
MADWARP_KNOWN("dummy_fct.f", "995ca5c3acb92dca")
MADWARP_KNOWN("genps.f", "c969d6896bd46831")
MADWARP_KNOWN("myamp.f", "8409077a97e7c6a8")
MADWARP_KNOWN("reweight.f", "3567f4d7af28acd8")
MADWARP_KNOWN("setscales.f", "1cf607b0a0c0b82a")
MADWARP_KNOWN("unwgt.f", "79cc50be67279869")
