"""numba's cache."""

import os
import subprocess
import sys

PROGRAM = """
import resource, signal
from active_vision.compiled import compiled
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))

@compiled
def twice(x):
    return 2 * x

print(twice(1), twice(1.5))
"""


def test_a_full_disk_costs_only_the_cache_and_is_named_in_one_line(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, tmp_path / "program.py"]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    (line,) = ran.stderr.splitlines()
    assert ran.stdout == "2 3.0\n" and "numba's cache" in line and "NUMBA_CACHE_DIR" in line


def test_a_function_is_compiled_again_when_a_callee_in_another_file_changes(tmp_path):
    head = "from active_vision.compiled import compiled\n"
    (tmp_path / "caller.py").write_text(
        f"{head}from callee import inner\n@compiled\ndef outer(): return inner()\nprint(outer())"
    )
    for value in (1, 22):
        (tmp_path / "callee.py").write_text(f"{head}@compiled\ndef inner(): return {value}")
        assert int(subprocess.check_output([sys.executable, tmp_path / "caller.py"])) == value
