"""What is installed, and the manual's examples. There "# => text" is what the print before it prints."""

import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

import tensorwire as tw


def test_it_is_installed_with_its_types_and_the_version_of_the_rest():
    folder = Path(tw.__file__).parent
    assert {"py.typed", "_core.pyi"} <= {path.name for path in folder.iterdir()}
    assert (folder.parent / "pyspark_tensorwire/reader.py").exists()
    assert tw.__version__ == json.loads((ROOT / "package.json").read_text())["version"]
    assert f'version = "{tw.__version__}"' in (ROOT / "pyproject.toml").read_text()


def test_each_public_name_has_a_docstring_and_is_in_the_manual():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    for name in tw.__all__:
        assert not inspect.getdoc(getattr(tw, name)).startswith(name) and name in manual, name


def test_the_stubs_have_the_names_of_the_compiled_module():
    stubs = Path(tw.__file__).with_name("_core.pyi").read_text()
    names = {name for name in vars(tw._core) if not name.startswith("_")}
    for owner in filter(inspect.isclass, vars(tw._core).values()):
        names |= {name for name in vars(owner) if not name.startswith("_")}
    assert set(re.findall(r"(?:def|class) ([a-zA-Z]\w*)", stubs)) == names


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/pytorch.md"])
def test_the_examples_of_a_page_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    code = "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / page).read_text()))
    (tmp_path / "page.py").write_text(code)
    printed = subprocess.check_output([sys.executable, "page.py"], cwd=tmp_path, text=True)
    assert printed.splitlines() == re.findall("# => (.*)", code) != []
