from .object_library import Function

dipole = Function("dipole", "z", "1/(1 + z*z/1e11)")
