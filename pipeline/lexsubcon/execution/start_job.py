"""Run by its path, this starts a job with the package that it lies in, in any environment.

So a job runs the very code that was hashed, and conda's environment needs no copy of it.
"""

import ctypes
import runpy
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":
    # A wheel from pip would load the system's copy first, which may be too old for conda's torch.
    if (cpp_library := Path(sys.prefix, "lib", "libstdc++.so.6")).exists():
        ctypes.CDLL(str(cpp_library))
    spec = spec_from_file_location("lexsubcon", Path(__file__).parents[1] / "__init__.py")
    assert spec
    assert spec.loader
    sys.modules["lexsubcon"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["lexsubcon"])
    runpy.run_module("lexsubcon.stages", run_name="__main__")
