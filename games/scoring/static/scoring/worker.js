// Runs games.engine.phone on Pyodide. The first message has the files' addresses, and each later one is a call.

async function start(files) {
  const { loadPyodide } = await import(files["pyodide.mjs"]);
  const archives = ["msgspec.whl", "rules.zip"].map(async (name) => (await fetch(files[name])).arrayBuffer());
  const [pyodide, wheel, rules] = await Promise.all([loadPyodide(), ...archives]);
  pyodide.unpackArchive(wheel, "wheel");
  pyodide.unpackArchive(rules, "zip");
  pyodide.runPython("from games.engine.phone import Phone, warm_up; warm_up()");
  // Scanning the loaded modules for garbage would make a tap wait now and then.
  return pyodide.runPython("import gc; gc.freeze(); Phone().handle");
}

let handle;

onmessage = async ({ data }) => {
  try {
    if (handle) return postMessage({ text: handle(data) });
    handle = await start(data);
    postMessage({ text: "{}" });
  } catch (error) {
    report(error);
  }
};

// Pyodide would wait for ever after a download that breaks off, or code that this browser cannot compile.
const report = (error) => postMessage({ error: String(error) });
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...parts) => instantiate(...parts).catch(report);
onunhandledrejection = (event) => {
  event.preventDefault();
  report(event.reason);
};
