// The course runs in one browser tab at a time: the newest. So no tab overwrites the
// answers of another, and no notebook is open during an upgrade.
import { base, ownName } from "./site.js";

export async function saveAll(app) {
  for (const panel of [...app.shell.widgets("main")]) {
    const { context } = panel;
    if (panel.finishSaving) await panel.finishSaving();
    else if (context?.model.dirty) await context.save();
    if (context?.model.dirty) throw new Error(`${context.path} could not be saved`);
  }
}

export async function becomeTheOnlyTab(app, say) {
  const name = ownName("tab");
  const others = new BroadcastChannel(name);
  // Keep asking, since the tab that holds the lock may not be listening yet.
  const asking = setInterval(() => {
    say("Waiting for the course's other tab to save. If this lasts, close that tab.");
    others.postMessage("leave");
  }, 300);
  await new Promise((granted) =>
    navigator.locks.request(name, () => new Promise(granted)), // held until the page closes
  );
  clearInterval(asking);
  say("");
  app.restored.then(() => {
    let leaving = null;
    others.onmessage = () => {
      leaving ??= saveAll(app).then(
        () => location.replace(new URL(`elsewhere.html${location.search}`, base)),
        () => (leaving = null),
      );
    };
  });
}
