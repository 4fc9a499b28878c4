/* The files of madevent that the features were tested with. Define MADWARP_KNOWN(file, checksum), then
 * include this file. `madwarp checksums DIR` prints the lines that are missing for a directory. */

/* 3.5.7 */
MADWARP_KNOWN("addmothers.f", "58c44c0f04973529")
MADWARP_KNOWN("auto_dsig.f", "a91785b5491f8327")
MADWARP_KNOWN("auto_dsig1.f", "0445c0d07b62b746")
MADWARP_KNOWN("matrix.f", "e6b31d15a9c478fd")
MADWARP_KNOWN("matrix1_orig.f", "6c1d34c286698551")
MADWARP_KNOWN("template_matrix1.f", "1fbdc119c7b48c56")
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

/* 3.6.0, as cudacpp keeps it */
MADWARP_KNOWN("addmothers.f", "62f47f0ad7ad3eea")
MADWARP_KNOWN("auto_dsig.f", "3f1de33dfaee57c6")
MADWARP_KNOWN("auto_dsig1.f", "254baf49c6ea98ca")
MADWARP_KNOWN("cluster.f", "1c3a9d8374f41a76")
MADWARP_KNOWN("cuts.f", "933c74e3bd9d76e3")
MADWARP_KNOWN("dsample.f", "af58119f7005a482")
MADWARP_KNOWN("dummy_fct.f", "bc13c8c7191cfbf2")
MADWARP_KNOWN("genps.f", "99a229ce4dba60ea")
MADWARP_KNOWN("matrix1.f", "83b7b198b909609e")
MADWARP_KNOWN("myamp.f", "14820badac8c1c56")
MADWARP_KNOWN("reweight.f", "efd76079a6f412f1")
MADWARP_KNOWN("setscales.f", "8e75f0528228f2f3")
MADWARP_KNOWN("unwgt.f", "cd51420d8fdf360e")

/* 3.6.3, as cudacpp keeps it */
MADWARP_KNOWN("addmothers.f", "c35edb9058b445e2")
MADWARP_KNOWN("auto_dsig1.f", "d1a088e2e3a9453b")
MADWARP_KNOWN("cluster.f", "15ed831037433172")
MADWARP_KNOWN("cuts.f", "64385fee0c716a82")
MADWARP_KNOWN("genps.f", "3373255954304892")
MADWARP_KNOWN("myamp.f", "73528cce37639902")
MADWARP_KNOWN("reweight.f", "14b154b35f31360e")
MADWARP_KNOWN("unwgt.f", "4f10c9759c02c3d7")

/* 3.6.5, as cudacpp keeps it */
MADWARP_KNOWN("addmothers.f", "3e3a866fe5defcc0")
MADWARP_KNOWN("auto_dsig1.f", "5fe50196556acf9f")
MADWARP_KNOWN("genps.f", "de2706d3b701117d")
MADWARP_KNOWN("matrix1.f", "ce8a679b94b79edb")
MADWARP_KNOWN("reweight.f", "99cd747faf40b3b8")

/* 3.7.0, as cudacpp keeps it */
MADWARP_KNOWN("auto_dsig.f", "68c7f830b0d70634")
MADWARP_KNOWN("cluster.f", "6a62a93a8ffd25e9")
MADWARP_KNOWN("dsample.f", "3c65f131d24d3063")
MADWARP_KNOWN("myamp.f", "3fdaeda0e5a21aac")
MADWARP_KNOWN("reweight.f", "25f0f2bca6e7bd08")
MADWARP_KNOWN("unwgt.f", "d49e00dd3338ae5e")

/* 3.7.1, as cudacpp keeps it */
MADWARP_KNOWN("addmothers.f", "bdef95c4f6ca81f6")
MADWARP_KNOWN("auto_dsig.f", "88c01731c76d2087")
MADWARP_KNOWN("auto_dsig1.f", "c233cd7d61f3caa1")
MADWARP_KNOWN("matrix1.f", "fb46429d897590da")
MADWARP_KNOWN("myamp.f", "a085e6a87024f3b7")
MADWARP_KNOWN("reweight.f", "68705d4c4bb59ec4")
