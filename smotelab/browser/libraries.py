"""Download a library when it is first imported.

Pyodide does that only for the imports written in a cell, and not for those inside
`check` or a figure. An import cannot await, so these downloads are synchronous.
"""

import importlib
import io
import json
import site
from hashlib import sha256
from urllib.parse import urljoin
from zipfile import ZipFile

import js
import pyodide_js
from pyodide.ffi import JsException

from smotelab.browser import LibraryUnavailable

LOCK = json.loads(js.JSON.stringify(pyodide_js.lockfile))["packages"]


def download(file_name: str) -> bytes:
    request = js.XMLHttpRequest.new()
    request.open("GET", urljoin(pyodide_js.lockfileBaseUrl, file_name), False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except JsException:
        raise OSError("there is no connection") from None
    if request.status != 200:
        raise OSError(f"the server answered {request.status}")
    return bytes(request.response.to_bytes())


def _install(key: str) -> None:
    package = LOCK[key]
    if hasattr(pyodide_js.loadedPackages, package["name"]):
        return
    for needed in package["depends"]:
        _install(needed)
    content = download(package["file_name"])
    if sha256(content).hexdigest() != package["sha256"]:
        raise OSError("the file was damaged on its way")
    ZipFile(io.BytesIO(content)).extractall(site.getsitepackages()[0])
    setattr(pyodide_js.loadedPackages, package["name"], "default channel")
    importlib.invalidate_caches()


class InstallOnImport:
    """For `sys.meta_path`. It only installs: the usual finders then find the module."""

    # Only the course's libraries, or each optional import in pandas would download one.
    _packages: dict[str, str] = LOCK["smotelab"]["tool"]["on_import"]

    def find_spec(self, name: str, *_: object) -> None:
        if not (package := self._packages.get(name)):
            return
        if package not in LOCK:
            raise LibraryUnavailable(
                f"This needs {package}, which this offline copy of the site does not "
                "have. Use the published site, or install the course on your computer.",
                name=name,
            )
        try:
            _install(package)
        except OSError as error:
            raise LibraryUnavailable(
                f"This needs {package}, which could not be downloaded: {error}. Run "
                "the cell again. If that fails too, reload the page.",
                name=name,
            ) from None
