// Runs games.engine.phone on Pyodide. The first message has the files' addresses, and each later one is a call.

async function start(files) {
  // A phone that cannot run it finds out from the smallest files.
  const { loadPyodide } = await import(files["pyodide.mjs"]);
  const archives = ["msgspec.whl", "rules.zip"].map(async (name) => (await fetch(files[name])).arrayBuffer());
  const [pyodide, wheel, rules] = await Promise.all([loadPyodide(), ...archives]);
  pyodide.unpackArchive(wheel, "wheel");
  pyodide.unpackArchive(rules, "zip");
  // Scanning the loaded modules for garbage would make a tap wait now and then.
  return pyodide.runPython("import gc; from games.engine.phone import Phone; gc.freeze(); Phone().handle");
}

let handle;

onmessage = async ({ data }) => {
  try {
    if (handle) return postMessage({ text: handle(data) });
    handle = await start(data);
    postMessage({ text: "{}" });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};

// Pyodide does not pass on every failure to fetch or compile its parts.
onunhandledrejection = ({ reason }) => postMessage({ error: String(reason) });
