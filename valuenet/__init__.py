"""AlphaGo's value network, from the rules of Go to a trained model.

`__init__.pyi` lists the names, for editors and for this file alike. Each is loaded on first use, so
the rules and records work without importing torch.
"""

import lazy_loader

__version__ = "0.4.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
