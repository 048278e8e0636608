// A JupyterLite extension, as the container that a bundler would make of it. JupyterLite opens no notebook until
// every plugin is active, so one that a page has handed over is there in time.

{
  const takeaway = new URL("../../../../assets/takeaway.js", document.currentScript.src);
  const plugin = {
    id: "combatlab-site:receive",
    autoStart: true,
    activate: async (app) => (await import(takeaway)).receive(app.serviceManager.contents),
  };
  (window._JUPYTERLAB ??= {})["combatlab-site"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
