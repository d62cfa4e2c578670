"""`smotelab start`, `progress` and `doctor`."""

import argparse
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    for run, summary in [
        (start, "copy the course to your own folder and open it in JupyterLab"),
        (progress, "show what is solved, and what to do next"),
        (doctor, "check the installation, and name the fix for each fault"),
    ]:
        parser = commands.add_parser(run.__name__, help=summary, description=summary)
        parser.add_argument(
            "folder",
            nargs="?",
            type=Path,
            metavar="DIR",
            help="your copy of the course (default: the one you are in, or else "
            "./smotelab-course)",
        )
        parser.set_defaults(run=run)
    commands.choices["start"].add_argument(
        "--no-launch", action="store_true", help="copy, but do not open JupyterLab"
    )


def _folder(options: argparse.Namespace) -> Path:
    from smotelab.course import default_folder

    return (options.folder or default_folder()).expanduser().resolve()


def start(options: argparse.Namespace) -> None:
    from smotelab.course import copy_course, trust

    delivery = copy_course(_folder(options))
    trust([*delivery.added, *delivery.updated, *delivery.current])
    print(delivery, flush=True)
    if not options.no_launch:
        print("Opening JupyterLab. To stop it, press Ctrl+C twice here.\n", flush=True)
        from smotelab.launch import open_in_jupyterlab

        open_in_jupyterlab(delivery.folder)


def progress(options: argparse.Namespace) -> None:
    import smotelab
    from smotelab.checking.progress import learner_folder

    folder = _folder(options)
    if options.folder is None and not folder.is_dir():
        folder = learner_folder()  # someone who works in the checkout itself
    if not (learner_folder(folder) / ".smotelab").is_dir():
        raise ValueError(
            f"There is no course in {folder}. Run `smotelab start`, or name your "
            "folder: smotelab progress DIR"
        )
    print(smotelab.progress(folder))


def doctor(options: argparse.Namespace) -> int:
    from smotelab.doctor import examine

    return 0 if examine(_folder(options)) else 1
