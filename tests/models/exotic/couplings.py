from .object_library import Coupling

three_gluons = Coupling("GC_1", "-G", {"QCD": 1})
strong = Coupling("GC_2", "complex(0,1)*G", {"QCD": 1})
four_gluons = Coupling("GC_3", "complex(0,1)*G**2", {"QCD": 2})
scalar_strong = Coupling("GC_4", "-complex(0,1)*G", {"QCD": 1})
plain = Coupling("GC_5", "complex(0,1)*kappa", {"NP": 1})
phased = Coupling("GC_6", "complex(0.3,0.4)*kappa", {"NP": 1})
dimension_five = Coupling("GC_7", "complex(0,1)*kappa/cutoff", {"NP": 1})
dimension_six = Coupling("GC_8", "complex(0,1)/cutoff**2", {"NP": 2})
other_dimension_six = Coupling("GC_9", "complex(0,-1)*kappa/cutoff**2", {"NP": 2})
