// node precompile.mjs FOLDER PACKAGE...
// Compiles each module that a kernel imports before it checks its first answer.
// That needs Pyodide's own Python. A compiled file is ignored if its source changes.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, ...packages] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: `${folder}/`, stdout() {}, packages });
pyodide.FS.writeFile("/tmp/python_stdlib.zip", readFileSync(`${folder}/python_stdlib.zip`));
// Otherwise each import first searches the learner's folder, which is a request to the
// page. smotelab/browser/kernel.py turns that search on again.
pyodide.globals.set(
  "skip_learner_folder",
  `import sys
class Empty:
    def find_spec(*_): return None
sys.path_importer_cache["/drive"] = Empty`,
);
pyodide.runPython(`
import py_compile, site, sys
from importlib.util import cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy.random, piplite, pyodide_kernel, smotelab.study

def add(archive, name, source, path):
    Path("/tmp/module.py").write_bytes(source)
    checked = py_compile.PycInvalidationMode.CHECKED_HASH
    py_compile.compile("/tmp/module.py", "/tmp/module.pyc", path, True, 0, checked)
    archive.writestr(ZipInfo(name), Path("/tmp/module.pyc").read_bytes(), ZIP_DEFLATED, 9)

installed = site.getsitepackages()[0] + "/"
paths = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
with ZipFile("/tmp/python_stdlib.zip", "a") as standard, ZipFile("/tmp/precompiled.zip", "w") as others:
    standard.writestr(ZipInfo("sitecustomize.py"), skip_learner_folder)
    for path in sorted(path for path in paths if path.endswith(".py")):
        if path.startswith(installed + "numpy/"):
            continue  # the published site has another version
        if path.startswith(installed):
            name = cache_from_source(path).removeprefix(installed)
            add(others, name, Path(path).read_bytes(), path)
        elif name := path.partition(".zip/")[2]:
            add(standard, name + "c", standard.read(name), path)
`);
for (const name of ["python_stdlib.zip", "precompiled.zip"]) {
  writeFileSync(`${folder}/${name}`, pyodide.FS.readFile(`/tmp/${name}`));
}
