import json

import pytest

from folders import write


@pytest.mark.releases
def test_requirements_files_move_their_pins_together(cli, tmp_path):
    """NumPy 2 keeps float32 when a Python number joins it, where NumPy 1 went to float64."""
    source = """
        import numpy as np
        def cost(y_true, y_pred):
            return float(np.float32(np.max((y_true - y_pred) ** 3)) + 1e9) - 1e9
    """
    pins = {"old.txt": "numpy==1.26.4\npandas==2.2.3\n", "new.txt": "numpy==2.2.6  # newer\npandas==2.3.3\n"}
    write(tmp_path, {"src/m.py": source, **pins})
    done = cli("diff", "old.txt", "new.txt", "--json", "-", timeout=600)
    assert done.returncode == 1, done.stderr
    diff = json.loads(done.stdout)
    assert (diff["old_versions"]["pandas"], diff["new_versions"]["pandas"]) == ("2.2.3", "2.3.3")
    assert [(change["subject"], change["kind"]) for change in diff["changes"]] == [("cost", "changed")]
