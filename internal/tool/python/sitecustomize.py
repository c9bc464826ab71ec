"""Makes Python import from greenproof's sandbox what it would import from the checkout.

An editable install in an environment outside the checkout points at the
checkout, by a .pth file or by a finder. Both would load the changed code.
"""

import importlib.machinery
import importlib.util
import os
import sys

_CHECKOUT = os.path.normcase(os.environ.get("GREENPROOF_CHECKOUT", ""))
_SANDBOX = os.environ.get("GREENPROOF_SANDBOX", "")


def _relocate(path):
    if not _CHECKOUT or not isinstance(path, str) or not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    if (os.path.normcase(real) + os.sep).startswith(_CHECKOUT + os.sep):
        return _SANDBOX + real[len(_CHECKOUT) :]
    return path


class _Finder:
    """Asks the other finders, and moves an answer that lies in the checkout."""

    def __init__(self):
        self._asking = set()

    def find_spec(self, name, path=None, target=None):
        # Another finder may ask the whole list in turn, as this one does.
        if name in self._asking:
            return None
        self._asking.add(name)
        try:
            for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is not None:
                    return self._moved(spec)
            return None
        finally:
            self._asking.discard(name)

    @staticmethod
    def _moved(spec):
        folders = spec.submodule_search_locations
        moved = None if folders is None else [_relocate(folder) for folder in folders]
        origin = _relocate(spec.origin)
        if origin == spec.origin:
            if moved is not None and moved != list(folders):
                spec.submodule_search_locations = moved
            return spec
        if not os.path.exists(origin):
            raise ModuleNotFoundError("No module named %r" % spec.name, name=spec.name)
        return importlib.util.spec_from_file_location(spec.name, origin, submodule_search_locations=moved)


def _run_hidden_sitecustomize():
    here = os.path.dirname(os.path.abspath(__file__))
    others = [entry for entry in sys.path if os.path.abspath(entry) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.path[:] = [_relocate(entry) for entry in sys.path]
sys.meta_path.insert(0, _Finder())
_run_hidden_sitecustomize()
