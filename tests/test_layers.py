import ast
from pathlib import Path

import wellcast

LAYERS = """errors limits arrays parallel records synthetic io features hydrology nn scoring tuning models ensemble
decisions simulation mapping stress report workflows cli""".split()  # noqa: SIM905


def test_imports_point_only_to_earlier_layers():
    root, backwards = Path(wellcast.__file__).parent, []
    for path in root.rglob("*.py"):
        if (layer := path.relative_to(root).parts[0].removesuffix(".py")).startswith("__"):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported = [f"{prefix}{alias.name}".split(".") for alias in node.names]
                later = LAYERS[LAYERS.index(layer) + 1 :]
                backwards += [
                    (path.name, name) for name in imported if name[0] == "wellcast" and set(name[1:2]) & set(later)
                ]
    assert backwards == []
