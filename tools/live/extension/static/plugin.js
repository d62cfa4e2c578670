// What `smotelab start` does on a computer, for a browser. JupyterLab opens no file until
// `activate` has ended.
import { addBar } from "./bar.js";
import { addNotebook, deliver, downloadAll, downloadNotebook, find } from "./files.js";
import { connectFiles, prepareSessions } from "./kernels.js";
import { fetchRelease, inRuntime, ownName } from "./site.js";
import { becomeTheOnlyTab } from "./tabs.js";

const FIRST_LESSON = "notebooks/00_start_here.ipynb";
const NO_INTERRUPT =
  "A browser cannot stop a cell that is running. Choose Kernel → Restart Kernel. " +
  "Your answers are not lost.";
const linked = new URLSearchParams(location.search).get("path");
const open = (app, path) => app.commands.execute("docmanager:open", { path });

// Opens the notebook in the link, or else the last one used. From then on, the address bar
// names the active notebook.
async function openFirstNotebook(app, say) {
  const wanted = linked ?? localStorage.getItem(ownName("last")) ?? FIRST_LESSON;
  const exists = await find(app.serviceManager.contents, wanted);
  if (linked && !exists) say(`This browser has no file named ${linked}.`);
  app.shell.currentChanged.connect((_, { newValue: panel }) => {
    if (!panel?.context) return;
    const { path } = panel.context;
    localStorage.setItem(ownName("last"), path);
    history.replaceState(null, "", `?${new URLSearchParams({ path })}`);
  });
  await open(app, exists ? wanted : FIRST_LESSON);
  if (window.innerWidth < 760) app.shell.collapseLeft();
}

async function activate(app) {
  const { say, connect } = addBar(app);
  let zipLibrary;
  connect({
    async downloadAll() {
      await downloadAll(app, await zipLibrary);
      return "To continue on your computer, run: smotelab start --add smotelab-work.zip";
    },
    downloadNotebook: () => downloadNotebook(app),
    async openFile(file) {
      await app.restored;
      const { path, earlier } = await addNotebook(app, file);
      await open(app, path);
      if (earlier) return `This is a new copy. Your earlier work is still in ${earlier}.`;
    },
  });
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id.includes("interrupt")) say(NO_INTERRUPT);
  });
  prepareSessions(app);
  try {
    await becomeTheOnlyTab(app, say);
    const [release] = await Promise.all([fetchRelease(), connectFiles()]);
    zipLibrary = import(inRuntime(release.zip)); // now, while there is a connection
    say(await deliver(app, release, say));
    navigator.storage.persist?.(); // asks the browser to keep the stored files
  } catch (error) {
    say(`The course could not be set up: ${error.message}. Reload the page to try again.`);
  }
  app.restored.then(() => openFirstNotebook(app, say));
}

export default { id: "smotelab-live:course", autoStart: true, activate };
