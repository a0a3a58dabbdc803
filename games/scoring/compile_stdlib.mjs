// Run by Node beside Pyodide's files. It compiles the modules that Pyodide loads as it starts, which a phone would
// otherwise do on every visit. Only Pyodide itself can: bytecode belongs to one version of Python.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const pyodide = await loadPyodide();
pyodide.runPython(`
import os, py_compile, sys, zipfile
import datetime, decimal, hashlib, uuid  # as the engine will

stdlib = os.path.dirname(zipfile.__path__[0])
loaded = {getattr(module, "__file__", None) for module in sys.modules.values()}
with zipfile.ZipFile(stdlib) as plain, zipfile.ZipFile("/compiled.zip", "w", zipfile.ZIP_DEFLATED) as compiled:
    for name in plain.namelist():
        if f"{stdlib}/{name}" in loaded:
            source = plain.extract(name, "/tmp")
            optimize = 0 if "pyodide" in name else 2  # 2 drops docstrings, and Pyodide reads its own
            compiled.write(py_compile.compile(source, dfile=name, doraise=True, optimize=optimize), f"{name}c")
        else:
            compiled.writestr(name, plain.read(name))
`);
writeFileSync("python_stdlib.zip", pyodide.FS.readFile("/compiled.zip"));
