"""Make a browser's kernel ready for the course, and upgrade the learner's copy."""

import hashlib
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyodide_js
from IPython import get_ipython
from pyodide.code import run_js
from pyodide.ffi import to_js

from smotelab.browser.libraries import LOCK, InstallOnImport, download
from smotelab.saving import write_whole

_FOLDER = Path("/drive")  # where JupyterLite shows the browser's storage

# Pyodide's file system caches each file that it has seen, and hangs if it is asked for
# one that the learner has since renamed or deleted. This clears the cache.
_FORGET_FILES = """({ FS }) => {
  for (let node of [...FS.nameTable])
    for (; node; node = node.name_next)
      if (node.mount.mountpoint === "/drive" && !FS.isRoot(node))
        FS.hashRemoveNode(node);
}"""


def _scrypt(password: bytes, *, salt: bytes, n: int, r: int, p: int, dklen: int) -> Any:
    """`hashlib.scrypt`, from scrypt-js. Pyodide lacks it, and class files need it."""
    code = download(LOCK["smotelab"]["tool"]["scrypt"]).decode()
    library = run_js(
        f"((module, exports) => {{ {code}; return module.exports }})({{}}, {{}})"
    )
    return library.syncScrypt(to_js(password), to_js(salt), n, r, p, dklen).to_bytes()


def prepare() -> None:
    sys.meta_path.insert(0, InstallOnImport())
    # The learner's folder is slow to search, so it comes after the libraries.
    sys.path[:] = [*filter(None, sys.path), ""]
    sys.path_importer_cache.pop(str(_FOLDER), None)
    get_ipython().Completer.use_jedi = False  # the site leaves it out, to start sooner
    vars(hashlib).setdefault("scrypt", _scrypt)
    forget_files = run_js(_FORGET_FILES)
    get_ipython().events.register("pre_run_cell", lambda _: forget_files(pyodide_js))


def upgrade() -> None:
    """Do what `smotelab start` does. The page calls this after a new release."""
    from smotelab.course import copy_course

    notebooks = json.loads(download(LOCK["smotelab"]["tool"]["course"]))
    with TemporaryDirectory() as source:
        for name, notebook in notebooks.items():
            write_whole(Path(source, name), json.dumps(notebook).encode())
        delivery = copy_course(_FOLDER, Path(source))
    print("\n".join(delivery.notes), end="")
