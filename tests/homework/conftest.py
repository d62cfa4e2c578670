import pytest

from smotelab.homework import grading
from smotelab.homework.running.confinement import obstacle
from smotelab.homework.running.runner import Runner


class KeptOpen:
    def __init__(self, runner):
        self.run = runner.run

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        pass

    def stop(self):
        pass


@pytest.fixture(scope="session")
def runner():
    with Runner([], confined=not obstacle(), seconds=10) as shared:
        yield shared


@pytest.fixture
def grade(runner, monkeypatch):
    """`grade`, on a real runner that has already paid for its imports."""
    monkeypatch.setattr(grading, "Runner", lambda *_, **__: KeptOpen(runner))
    return grading.grade
