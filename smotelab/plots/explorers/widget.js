// Shows the scene that Python drew, tells Python what the controls ask for, and says
// so when Python cannot answer.

const NOTICES = {
  stopped:
    "This explorer has stopped, because its Python kernel was restarted or shut down. " +
    "To start it again, click this cell's code, then press Shift+Enter.",
  unreachable:
    "This explorer has stopped, because this page cannot reach JupyterLab. " +
    "If JupyterLab has stopped, start it as you did before. " +
    "Then run this cell again, in the page that opens.",
  waiting:
    "Waiting for Python. If another cell is running, the picture will follow the " +
    "controls when that cell ends. If none is, run this cell again.",
};
const NOTICE_DELAY = 1000; // milliseconds without an answer before the "waiting" notice
// After any of these, the Python process that drew the explorer is gone.
const ENDINGS = ["restarting", "autorestarting", "starting", "terminating", "dead"];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function input(properties) {
  const made = element("input", properties);
  // Otherwise JupyterLab takes the arrow keys to move between cells.
  made.dataset.lmSuppressShortcuts = "true";
  return made;
}

// `slider` and `radios` each give a node, and a function that shows a control in it.

function slider(control, move) {
  const range = input({ type: "range", min: 0 });
  const reading = element("span", { className: "reading", ariaHidden: "true" });
  const read = () => {
    reading.textContent = range.ariaValueText = control.readings[range.value];
  };
  range.addEventListener("input", () => {
    read();
    move(control.options[range.value]);
  });
  const show = (latest) => {
    control = latest;
    range.max = control.options.length - 1;
    range.value = control.place;
    read();
  };
  const name = element("span", {}, control.label);
  return { node: element("label", { className: "slider" }, name, range, reading), show };
}

function radios({ label, options, readings }, move) {
  const buttons = options.map((option) =>
    input({ type: "radio", name: "choice", onchange: () => move(option) }),
  );
  const labels = buttons.map((button, place) => element("label", {}, button, readings[place]));
  // A form keeps these buttons apart from those of another explorer.
  const node = element(
    "form",
    { role: "radiogroup", ariaLabel: label },
    element("span", {}, label),
    element("div", { className: "options" }, ...labels),
  );
  return { node, show: ({ place }) => (buttons[place].checked = true) };
}

// Calls `report` with "stopped" or "unreachable", or with null once a lost connection
// is back. Returns a function that stops the watching.
function watch(kernel, report) {
  let ended = false;
  const update = () => {
    const connected = kernel.connectionStatus === "connected";
    report(ended ? "stopped" : connected ? null : "unreachable");
  };
  const end = () => {
    ended = true;
    update();
  };
  const slots = [
    [kernel.statusChanged, (_, status) => ENDINGS.includes(status) && end()],
    [kernel.disposed, end],
    [kernel.connectionStatusChanged, update],
  ];
  for (const [signal, slot] of slots) signal.connect(slot);
  return () => slots.forEach(([signal, slot]) => signal.disconnect(slot));
}

export default () => {
  // Kept outside the views, since a view can first be drawn after its kernel has ended.
  let trouble = null;
  const views = new Set();

  function initialize({ model }) {
    // JupyterLab and JupyterLite give a widget its kernel. Other editors may not.
    const kernel = model.widget_manager?.kernel;
    if (!kernel?.statusChanged) return;
    return watch(kernel, (latest) => {
      trouble = latest;
      views.forEach((showTrouble) => showTrouble());
    });
  }

  function render({ model, el }) {
    const controls = model.get("scene").controls.map((control, which) => {
      const build = typeof control.options[0] === "string" ? radios : slider;
      return build(control, (value) => {
        model.set("wanted", model.get("wanted").with(which, value));
        model.save_changes();
      });
    });
    const notice = element("div", { className: "notice", role: "alert" });
    const picture = element("div", { role: "img", ariaLabel: model.get("title") });
    const sentence = element("p", { role: "status" });
    const nodes = controls.map(({ node }) => node);
    const body = element("fieldset", {}, ...nodes, picture, sentence);

    let timer;
    let waiting = false;
    const answered = () => String(model.get("scene").wanted) === String(model.get("wanted"));
    const showTrouble = () => {
      notice.textContent = NOTICES[trouble ?? (waiting && "waiting")] ?? "";
      body.disabled = trouble !== null;
    };
    const showControls = () =>
      model.get("scene").controls.forEach((latest, which) => controls[which].show(latest));
    const awaitAnswer = () => {
      clearTimeout(timer);
      if (answered()) {
        // Update the controls only after the latest move is answered. An answer to an
        // earlier move would pull the slider back while it is being dragged.
        showControls();
        waiting = false;
        showTrouble();
      } else {
        timer = setTimeout(() => {
          waiting = true;
          showTrouble();
        }, NOTICE_DELAY);
      }
    };
    const showScene = () => {
      picture.innerHTML = model.get("scene").svg;
      sentence.textContent = model.get("scene").sentence;
      awaitAnswer();
    };

    showControls();
    showScene();
    showTrouble();
    model.on("change:scene", showScene);
    model.on("change:wanted", awaitAnswer);
    views.add(showTrouble);
    el.classList.add("smotelab-explorer");
    el.append(element("strong", {}, model.get("title")), body, notice);
    return () => {
      clearTimeout(timer);
      views.delete(showTrouble);
    };
  }

  return { initialize, render };
};
