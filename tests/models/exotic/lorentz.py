from .object_library import Lorentz

VVV = Lorentz("VVV1", [3, 3, 3],
              "Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3)) + Metric(1,3)*(P(2,3) - P(2,1))")
VVVV12 = Lorentz("VVVV1", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,3)*Metric(2,4)")
VVVV13 = Lorentz("VVVV2", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,2)*Metric(3,4)")
VVVV14 = Lorentz("VVVV3", [3, 3, 3, 3], "Metric(1,3)*Metric(2,4) - Metric(1,2)*Metric(3,4)")
VSS = Lorentz("VSS1", [3, 1, 1], "P(1,2) - P(1,3)")
VVSS = Lorentz("VVSS1", [3, 3, 1, 1], "Metric(1,2)")
VVS_dual = Lorentz("VVS1", [3, 3, 1], "Epsilon(1,2,-1,-2)*P(-1,1)*P(-2,2)")
SSSSS = Lorentz("SSSSS1", [1, 1, 1, 1, 1], "1")

FFV = Lorentz("FFV1", [2, 2, 3], "Gamma(3,2,1)")
FFV_left = Lorentz("FFV2", [2, 2, 3], "Gamma(3,2,-1)*ProjM(-1,1)")
FFV_magnetic = Lorentz("FFV3", [2, 2, 3], "Gamma(3,2,-2)*Gamma(-1,-2,1)*P(-1,3) - P(3,3)*ProjM(2,1) - P(3,3)*ProjP(2,1)")
FFS_left = Lorentz("FFS1", [2, 2, 1], "ProjM(2,1)")
FFS_right = Lorentz("FFS2", [2, 2, 1], "ProjP(2,1)")
FFS_dipole = Lorentz("FFS3", [2, 2, 1], "dipole(P(-1,3)**2) * Identity(2,1)")
FFS_threshold = Lorentz("FFS4", [2, 2, 1], "threshold(P(-1,3)**2) * Gamma5(2,1)")

FFFF_vector = Lorentz("FFFF1", [2, 2, 2, 2], "Gamma(-1,2,-2)*ProjM(-2,1)*Gamma(-1,4,3)")
FFFF_scalar = Lorentz("FFFF2", [2, 2, 2, 2], "ProjM(2,1)*ProjP(4,3)")
FFFF_crossed = Lorentz("FFFF3", [2, 2, 2, 2], "Gamma(-1,4,1)*Gamma(-1,2,3)")

RFV = Lorentz("RFV1", [4, 2, 3], "P(1,3)*Gamma(3,2,1) - Metric(1,3)*P(-1,3)*Gamma(-1,2,1)")
FRV = Lorentz("FRV1", [2, 4, 3], "P(2,3)*Gamma(3,2,1) - Metric(2,3)*P(-1,3)*Gamma(-1,2,1)")

FFT = Lorentz("FFT1", [2, 2, 5],
              "(P(1003,1) - P(1003,2))*Gamma(2003,2,1) + (P(2003,1) - P(2003,2))*Gamma(1003,2,1)")
VVT = Lorentz("VVT1", [3, 3, 5],
              "P(-1,1)*P(-1,2)*Metric(1,1003)*Metric(2,2003) + Metric(1,2)*P(1003,1)*P(2003,2)"
              " - P(2,1)*P(2003,2)*Metric(1,1003) - P(1,2)*P(1003,1)*Metric(2,2003)")
