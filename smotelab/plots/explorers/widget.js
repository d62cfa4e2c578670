// Shows the scene that Python drew, and tells Python where the controls are.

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

function slider({ label, options }, start, move) {
  const range = input({ type: "range", min: 0, max: options.length - 1, value: start });
  const reading = element("span", { className: "reading", ariaHidden: "true" });
  const show = () => {
    reading.textContent = range.ariaValueText = String(options[range.value]);
  };
  range.addEventListener("input", () => {
    show();
    move(Number(range.value));
  });
  show();
  return element("label", { className: "slider" }, element("span", {}, label), range, reading);
}

function radios({ label, options }, start, move) {
  const buttons = options.map((option, place) => {
    const button = input({ type: "radio", name: "choice", checked: place === start });
    button.addEventListener("change", () => move(place));
    return element("label", {}, button, option);
  });
  // A form keeps these buttons apart from those of another explorer.
  const group = element("form", { role: "radiogroup", ariaLabel: label });
  group.append(element("span", {}, label), ...buttons);
  return group;
}

function render({ model, el }) {
  const controls = model.get("controls").map((control, which) => {
    const build = typeof control.options[0] === "string" ? radios : slider;
    return build(control, model.get("positions")[which], (place) => {
      model.set("positions", model.get("positions").with(which, place));
      model.save_changes();
    });
  });
  const picture = element("div", { role: "img", ariaLabel: model.get("title") });
  const sentence = element("p", { role: "status" });
  const show = () => {
    picture.innerHTML = model.get("scene").svg;
    sentence.textContent = model.get("scene").sentence;
  };
  show();
  model.on("change:scene", show);
  el.classList.add("smotelab-explorer");
  el.append(element("strong", {}, model.get("title")), ...controls, picture, sentence);
}

export default { render };
