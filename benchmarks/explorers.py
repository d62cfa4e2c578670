"""Time a slider move in each explorer, against `interact` with matplotlib (the peer).

python -m benchmarks.explorers

The time is measured in JupyterLab in the browser, from a slider's input event until the
new picture is in the page. The peer has less to draw than any explorer: only two rows
and one new point.
"""

import statistics
import tempfile
from pathlib import Path

import nbformat

from tools.lab import Lab, running_lab

LESSONS = {
    "Step through SMOTE": "04_smotes_two_dials",
    "Slide r": "07_a_target_other_than_balance",
    "Walk λ": "08_one_interpolation",
    "Before or inside the folds": "12_the_leak",
    "Threshold and costs": "13_thresholds_and_costs",
}
PEER = """
import matplotlib.pyplot as plt
from ipywidgets import interact

@interact(lam=(0.0, 1.0, 0.05))
def walk(lam=0.4):
    plt.plot([2.5, 2.7], [0.6, 0.58], "^--")
    plt.scatter(2.5 + 0.2 * lam, 0.6 - 0.02 * lam)
    plt.show()
"""
TIME_A_MOVE = """
(slider, [picture, forward]) => new Promise(done => {
  const area = slider.closest(".jp-Cell");
  const before = area.querySelector(picture).outerHTML;
  const watcher = new MutationObserver(() => {
    const now = area.querySelector(picture);
    if (now && now.outerHTML !== before) {
      watcher.disconnect();
      done(performance.now() - start);
    }
  });
  watcher.observe(area, {subtree: true, childList: true, attributes: true});
  const start = performance.now();
  if (slider.type === "range") {
    slider.stepUp(forward ? 1 : -1);
    slider.dispatchEvent(new Event("input"));
  } else {
    const key = forward ? "ArrowRight" : "ArrowLeft";
    slider.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  }
})
"""


def median_milliseconds(lab: Lab, path: str, slider: str, picture: str) -> float:
    lab.open(path)
    lab.run_all()
    handle = lab.notebook.locator(slider).last
    handle.scroll_into_view_if_needed()
    lab.notebook.locator(picture).wait_for()
    times = []
    for move in range(30):
        times.append(handle.evaluate(TIME_A_MOVE, [picture, move % 2 == 0]))
        lab.page.wait_for_timeout(100)
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, running_lab(Path(scratch)) as lab:
        notebook = nbformat.read(lab.folder / "notebooks/00_start_here.ipynb", 4)
        notebook.cells = [nbformat.v4.new_code_cell(PEER)]
        nbformat.write(notebook, lab.folder / "peer.ipynb")
        peer = median_milliseconds(
            lab, "peer.ipynb", ".noUi-handle", ".jp-RenderedImage img"
        )
        print("| Explorer | ms a move | Times as fast |\n|---|---|---|")
        print(f"| `interact` with matplotlib | {peer:.0f} | 1 |")
        for name, lesson in LESSONS.items():
            ours = median_milliseconds(
                lab,
                f"notebooks/{lesson}.ipynb",
                ".smotelab-explorer [type=range]",
                ".smotelab-explorer svg",
            )
            print(f"| {name} | {ours:.0f} | {peer / ours:.1f} |")


if __name__ == "__main__":
    main()
