import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import wortfeld
from toy import compound_corpus, speeches_as_vertical

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def with_temporary_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORTFELD_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def in_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli():
    """Runs the real command, and checks its status."""

    def run(*arguments, status=0, **options):
        line = [sys.executable, "-m", "wortfeld", *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def sample_model():
    return wortfeld.cluster(wortfeld.sample("pairs"))


@pytest.fixture(scope="session")
def corpus():
    return wortfeld.index(compound_corpus())


@pytest.fixture(scope="session")
def speeches(tmp_path_factory):
    """The path of an index with the fields `party`, `year` and `date`."""
    folder = tmp_path_factory.mktemp("speeches")
    (folder / "speeches.vrt").write_text(speeches_as_vertical(), "utf-8")
    return wortfeld.index(folder / "speeches.vrt", folder / "speeches", lang="de").path


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
