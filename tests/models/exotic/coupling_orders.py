from .object_library import Order

QCD = Order("QCD", 1)
NP = Order("NP", 1)
