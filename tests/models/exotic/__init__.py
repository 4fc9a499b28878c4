"""A UFO model with one of each thing that MadGraph's own models lack. It describes no real physics."""

from . import coupling_orders, couplings, function_library, lorentz, parameters, particles, propagators, vertices
from .object_library import (
    all_couplings,
    all_functions,
    all_lorentz,
    all_orders,
    all_parameters,
    all_particles,
    all_propagators,
    all_vertices,
)

gauge = [0]
