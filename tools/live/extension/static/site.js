// Addresses and storage names. Each name includes the site's path, because several sites
// can share one origin, and so one storage.
export const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
export const base = new URL(config.baseUrl, location.href);
export const ownName = (name) => `smotelab ${name} ${base.pathname}`;
export const KERNEL_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel";

const runtime = new URL(config.litePluginSettings[KERNEL_PLUGIN].pyodideUrl, base);
export const inRuntime = (name) => new URL(name, runtime);

export async function fetchJson(name, options) {
  const response = await fetch(inRuntime(name), options);
  if (!response.ok) throw new Error(`${name} could not be downloaded`);
  return response.json();
}

// The names of this release's files. It also renews the cached lock file for the kernels.
export async function fetchRelease() {
  const lock = await fetchJson("pyodide-lock.json", { cache: "no-cache" });
  return lock.packages.smotelab.tool;
}
