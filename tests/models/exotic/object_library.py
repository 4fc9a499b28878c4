"""The kinds of object in a UFO model. MadGraph reads their attributes, and finds them in the lists."""

from __future__ import annotations

from typing import Any

all_couplings: list[Coupling] = []
all_functions: list[Function] = []
all_lorentz: list[Lorentz] = []
all_orders: list[Order] = []
all_parameters: list[Parameter] = []
all_particles: list[Particle] = []
all_propagators: list[Propagator] = []
all_vertices: list[Vertex] = []


class Record:
    name: str

    def __init__(self, registry: list[Any], **attributes: Any) -> None:
        self.__dict__.update(attributes)
        registry.append(self)

    def __repr__(self) -> str:
        return self.name

    def get(self, attribute: str) -> Any:
        return getattr(self, attribute)


class Order(Record):
    def __init__(self, name: str, hierarchy: int) -> None:
        super().__init__(all_orders, name=name, hierarchy=hierarchy, expansion_order=99, perturbative_expansion=0)


class Parameter(Record):
    """It is in the param_card if it has a block."""

    def __init__(self, name: str, value: float | str, block: str | None = None, code: int = 0) -> None:
        super().__init__(all_parameters, name=name, texname=name, type="real", value=value,
                         nature="external" if block else "internal", lhablock=block, lhacode=[code])


class Particle(Record):
    """`spin` is 2s + 1."""

    def __init__(self, pdg_code: int, name: str, antiname: str, spin: int, color: int, mass: Parameter,
                 width: Parameter, **more: Any) -> None:
        super().__init__(all_particles, pdg_code=pdg_code, name=name, antiname=antiname, spin=spin, color=color,
                         mass=mass, width=width, charge=0, line="dashed", selfconjugate=name == antiname, **more)

    def anti(self) -> Particle:
        get = self.get
        color = get("color") if get("color") in (1, 8) else -get("color")
        more = {key: value for key, value in vars(self).items() if key == "propagator"}
        return Particle(-get("pdg_code"), get("antiname"), self.name, get("spin"), color, get("mass"),
                        get("width"), **more)


class Lorentz(Record):
    def __init__(self, name: str, spins: list[int], structure: str) -> None:
        super().__init__(all_lorentz, name=name, spins=spins, structure=structure)


class Coupling(Record):
    def __init__(self, name: str, value: str, order: dict[str, int]) -> None:
        super().__init__(all_couplings, name=name, value=value, order=order)


class Vertex(Record):
    """A sum of terms, each a colour structure, a Lorentz structure and a coupling."""

    def __init__(self, particles: list[Particle], *terms: tuple[str, Lorentz, Coupling]) -> None:
        colors = list(dict.fromkeys(term[0] for term in terms))
        lorentz = list(dict.fromkeys(term[1] for term in terms))
        couplings = {(colors.index(color), lorentz.index(shape)): value for color, shape, value in terms}
        super().__init__(all_vertices, name=f"V_{len(all_vertices) + 1}", particles=particles, color=colors,
                         lorentz=lorentz, couplings=couplings)


class Propagator(Record):
    def __init__(self, name: str, numerator: str, denominator: str) -> None:
        super().__init__(all_propagators, name=name, numerator=numerator, denominator=denominator)


class Function(Record):
    def __init__(self, name: str, argument: str, expression: str) -> None:
        super().__init__(all_functions, name=name, arguments=(argument,), expr=expression)
