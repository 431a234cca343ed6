"""Each layer imports only those before it, and the package only the standard library."""

import ast
import sys
from pathlib import Path

import refreg

PACKAGE = Path(refreg.__file__).parent
LAYERS = ["errors", "exact", "textbook", "tables", "oracle", "views", "api", "testing", "cli"]
MODULES = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or path.stem[0] != "_"]


def layer(name):
    return LAYERS.index(name if name in LAYERS else "textbook")


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield node.module


def test_no_layer_imports_a_later_one():
    assert len(MODULES) > 20
    for path in MODULES:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for module in imported(ast.walk(ast.parse(path.read_text(encoding="utf-8")))):
            if module.startswith("refreg.") and own != "result":
                assert layer(module.split(".")[1]) <= layer(own), f"{path} imports {module}"


def test_importing_a_module_needs_the_standard_library_alone():
    for path in MODULES:
        for module in imported(ast.parse(path.read_text(encoding="utf-8")).body):
            assert module.split(".")[0] in {"refreg", *sys.stdlib_module_names}, (path, module)


def test_every_export_exists_and_no_submodule_hides_one():
    for name in refreg.__all__:
        assert callable(getattr(refreg, name))
    assert not set(refreg.__all__) & {path.stem for path in PACKAGE.iterdir()}
