from .object_library import Parameter

ZERO = Parameter("ZERO", "0.0")
aS = Parameter("aS", 0.118, "SMINPUTS", 3)
G = Parameter("G", "2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)")
kappa = Parameter("kappa", 0.3, "EXOTIC", 1)
cutoff = Parameter("cutoff", 2000.0, "EXOTIC", 2)


def massive(name: str, code: int, mass: float, width: float) -> tuple[Parameter, Parameter]:
    return Parameter("M" + name, mass, "MASS", code), Parameter("W" + name, width, "DECAY", code)
