from .object_library import Propagator

RunningWidth = Propagator(
    "RunningWidth",
    "complex(0,1) * (-Metric(1,2) + P(1,id)*P(2,id)/Mass(id)**2)",
    "P(-1,id)**2 - Mass(id)**2 + complex(0,1)*P(-1,id)**2*Width(id)/Mass(id)",
)
DoublePole = Propagator(
    "DoublePole",
    "complex(0,1) * Mass(id)**2",
    "(P(-1,id)**2 - Mass(id)**2 + complex(0,1)*Mass(id)*Width(id)) * (P(-2,id)**2 + complex(0,1)*Mass(id)**2)",
)
HalfMass = Propagator(
    "HalfMass",
    "complex(0,1) * (Gamma(-1,1,2)*P(-1,id) + 0.5*Mass(id)*Identity(1,2))",
    "P(-1,id)**2 - Mass(id)**2 + complex(0,1)*Mass(id)*Width(id)",
)
