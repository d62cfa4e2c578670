"""Open a learner's folder in JupyterLab: offline, with this environment's Python."""

import os
import sysconfig
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp

from smotelab.servers import server_for
from smotelab.study.folder import Link

# Each of these would otherwise call a server on the internet.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


class OwnKernelOnly(KernelSpecManager):
    """Ignore registered kernels: another environment's "python3" lacks smotelab."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def open_in_jupyterlab(folder: Path, link: Link) -> None:
    """Open `link`, and serve `folder` until the learner stops it."""
    page = f"lab/tree/{link.path}"
    # Reuse a running server. Two servers would overwrite each other's saves.
    if running := server_for(folder):
        address = f"{running['url']}{page}?token={running['token']}{link.fragment}"
        print(f"JupyterLab is already running. Opening {address}")
        webbrowser.open(address)
        return
    print("Opening JupyterLab. To stop it, press Ctrl+C twice here.\n", flush=True)
    # `!smotelab` in a cell must work though nobody activated the environment.
    scripts = sysconfig.get_path("scripts")
    os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    server = LabApp.initialize_server(
        [
            *OFFLINE,
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/{page}{link.fragment}",
            f"--ServerApp.kernel_spec_manager_class={__name__}.OwnKernelOnly",
            "--ServerApp.allow_root=True",
        ]
    )
    server.web_app.settings["page_config_hook"] = _without_announcements
    server.start()


def _without_announcements(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Stop the question about Jupyter news, which appears even with the feed off."""
    plugin = "@jupyterlab/apputils-extension:announcements"
    return {**page, "disabledExtensions": [*page["disabledExtensions"], plugin]}
