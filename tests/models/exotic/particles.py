from . import propagators
from .object_library import Particle
from .parameters import ZERO, massive

gluon = Particle(21, "g", "g", 3, 8, ZERO, ZERO)
photon = Particle(22, "a", "a", 3, 1, ZERO, ZERO)
up = Particle(2, "u", "u~", 2, 3, ZERO, ZERO)
down = Particle(1, "d", "d~", 2, 3, ZERO, ZERO)
top = Particle(6, "t", "t~", 2, 3, *massive("T", 6, 173.0, 1.5))
electron = Particle(11, "e-", "e+", 2, 1, ZERO, ZERO)
muon = Particle(13, "mu-", "mu+", 2, 1, ZERO, ZERO)

spin_three_halves = Particle(9000011, "r-", "r+", 4, 1, *massive("R", 9000011, 150.0, 3.0))
graviton = Particle(39, "y", "y", 5, 1, *massive("Y", 39, 400.0, 20.0))
massless_graviton = Particle(9000039, "y0", "y0", 5, 1, ZERO, ZERO)
sextet = Particle(9000006, "six", "six~", 1, 6, *massive("Six", 9000006, 500.0, 10.0))
triplet = Particle(9000003, "trip", "trip~", 1, 3, *massive("Trip", 9000003, 450.0, 8.0))
scalar = Particle(25, "h", "h", 1, 1, *massive("H", 25, 125.0, 2.0))

odd_vector = Particle(23, "z", "z", 3, 1, *massive("Z", 23, 91.188, 2.5), propagator=propagators.RunningWidth)
odd_scalar = Particle(35, "h2", "h2", 1, 1, *massive("H2", 35, 250.0, 6.0), propagator=propagators.DoublePole)
odd_fermion = Particle(17, "f-", "f+", 2, 1, *massive("F", 17, 200.0, 4.0), propagator=propagators.HalfMass)

anti = {particle: particle.anti()
        for particle in (up, down, top, electron, muon, spin_three_halves, sextet, triplet, odd_fermion)}
