from . import couplings as C
from . import lorentz as L
from . import particles as P
from .object_library import Vertex
from .particles import anti, electron, gluon, muon, photon

Vertex([gluon] * 3, ("f(1,2,3)", L.VVV, C.three_gluons))
Vertex([gluon] * 4,
       ("f(-1,1,2)*f(3,4,-1)", L.VVVV12, C.four_gluons),
       ("f(-1,1,3)*f(2,4,-1)", L.VVVV13, C.four_gluons),
       ("f(-1,1,4)*f(2,3,-1)", L.VVVV14, C.four_gluons))
for quark in (P.up, P.down, P.top):
    Vertex([anti[quark], quark, gluon], ("T(3,2,1)", L.FFV, C.strong))
for lepton in (electron, muon):
    Vertex([anti[lepton], lepton, photon], ("1", L.FFV, C.plain))

# Four fermions: colour octet and singlet currents, and two ways to join the lines.
Vertex([anti[P.up], P.up, anti[P.top], P.top],
       ("T(-1,2,1)*T(-1,4,3)", L.FFFF_vector, C.dimension_six),
       ("Identity(1,2)*Identity(3,4)", L.FFFF_scalar, C.other_dimension_six))
Vertex([anti[electron], electron, anti[muon], muon],
       ("1", L.FFFF_vector, C.dimension_six), ("1", L.FFFF_crossed, C.other_dimension_six))

# Spin 3/2 and spin 2.
Vertex([anti[P.spin_three_halves], electron, photon], ("1", L.RFV, C.dimension_five))
Vertex([anti[electron], P.spin_three_halves, photon], ("1", L.FRV, C.dimension_five))
for tensor in (P.graviton, P.massless_graviton):
    Vertex([anti[electron], electron, tensor], ("1", L.FFT, C.dimension_five))
    Vertex([photon, photon, tensor], ("1", L.VVT, C.dimension_five))

# Colour sextets and the colour epsilon tensor.
Vertex([P.up, P.up, anti[P.sextet]], ("K6Bar(3,1,2)", L.FFS_right, C.plain))
Vertex([anti[P.up], anti[P.up], P.sextet], ("K6(3,1,2)", L.FFS_left, C.plain))
Vertex([gluon, anti[P.sextet], P.sextet], ("T6(1,3,2)", L.VSS, C.scalar_strong))
Vertex([gluon, gluon, anti[P.sextet], P.sextet],
       ("T6(1,-1,3)*T6(2,4,-1)", L.VVSS, C.four_gluons), ("T6(1,4,-1)*T6(2,-1,3)", L.VVSS, C.four_gluons))
Vertex([P.up, P.down, P.triplet], ("Epsilon(1,2,3)", L.FFS_right, C.plain))
Vertex([anti[P.up], anti[P.down], anti[P.triplet]], ("EpsilonBar(1,2,3)", L.FFS_left, C.plain))
Vertex([gluon, anti[P.triplet], P.triplet], ("T(1,3,2)", L.VSS, C.scalar_strong))

# The Lorentz epsilon tensor, five legs, and form factors from function_library.py and Fortran/functions.f.
Vertex([photon, photon, P.scalar], ("1", L.VVS_dual, C.dimension_five))
Vertex([P.scalar] * 5, ("1", L.SSSSS, C.dimension_five))
Vertex([anti[muon], muon, P.scalar], ("1", L.FFS_dipole, C.plain), ("1", L.FFS_threshold, C.phased))

# A magnetic moment, whose current leaves only rounding errors of a massive propagator's p p / M^2.
Vertex([anti[P.top], P.top, P.odd_vector], ("1", L.FFV_magnetic, C.dimension_five))

# Custom propagators.
for lepton in (electron, muon):
    Vertex([anti[lepton], lepton, P.odd_vector], ("1", L.FFV, C.plain), ("1", L.FFV_left, C.phased))
    Vertex([anti[lepton], lepton, P.odd_scalar], ("1", L.FFS_left, C.phased))
Vertex([anti[P.odd_fermion], muon, photon], ("1", L.FFV_left, C.plain))
Vertex([anti[muon], P.odd_fermion, photon], ("1", L.FFV_left, C.plain))
