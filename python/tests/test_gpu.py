"""The `gpu` option, on Mesa's software driver. `scripts/test-python.sh` installs it."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import lanedoku

SOFTWARE = "llvmpipe"


def run(script: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


# Each test has a process of its own, so that no driver is loaded in the one that other tests fork.


def test_every_call_gives_what_the_cpu_gives() -> None:
    done = run(f"""
        import lanedoku, numpy as np
        gpu = lanedoku.Gpu("{SOFTWARE}")
        made = lanedoku.generate(200, seed=1)
        puzzles = made.puzzles.copy()
        puzzles[::3, :9] = 0
        for field, call in [
            ("puzzles", lambda **gpu: lanedoku.generate(200, seed=1, **gpu)),
            ("solutions", lambda **gpu: lanedoku.solve(puzzles, **gpu)),
            ("count", lambda **gpu: lanedoku.count(puzzles, limit=9, **gpu)),
            ("ok", lambda **gpu: lanedoku.check(puzzles, minimal=True, **gpu)),
            ("puzzles", lambda **gpu: lanedoku.minimize(made.solutions, seed=2, **gpu)),
            ("puzzles", lambda **gpu: lanedoku.neighbors(made.puzzles[:2], minimal=True, **gpu)),
        ]:
            before = gpu.answered
            assert np.array_equal(getattr(call(gpu=gpu), field), getattr(call(), field)), field
            assert gpu.answered > before + 100, field
        assert "{SOFTWARE}" in gpu.name and gpu.handed_back > 0 and gpu.failure is None
        assert lanedoku.solve(made.puzzles, gpu="{SOFTWARE}").ok.all()
    """)
    assert done.returncode == 0, done.stderr


def test_a_wrong_name_lists_the_devices() -> None:
    done = run("import lanedoku; lanedoku.generate(gpu='abacus')")
    assert "ValueError: no GPU has" in done.stderr
    assert SOFTWARE in done.stderr


def test_a_missing_gpu_warns_once() -> None:
    script = """
        import lanedoku
        gpu = lanedoku.Gpu()
        while gpu.failure is None:
            lanedoku.generate(20_000, gpu=gpu, threads=1)
        assert len(lanedoku.generate(9, gpu=gpu).puzzles) == 9
    """
    done = run(script, VK_LOADER_DRIVERS_SELECT="none", PYTHONWARNINGS="always")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("RuntimeWarning: no GPU was found") == 1


def test_a_forked_child_works_on_the_cpu() -> None:
    done = run(f"""
        import lanedoku, os, sys
        made = lanedoku.generate(50, seed=1, gpu="{SOFTWARE}")
        if os.fork() == 0:
            sys.exit(int((lanedoku.generate(50, seed=1, gpu="{SOFTWARE}").puzzles != made.puzzles).any()))
        assert os.wait()[1] == 0
    """)
    assert done.returncode == 0, done.stderr
    assert "cannot be used after a fork" in done.stderr


def test_a_small_call_opens_nothing_and_a_wrong_type_is_refused() -> None:
    puzzles = lanedoku.generate(3, seed=1, gpu=True).puzzles
    assert np.array_equal(puzzles, lanedoku.generate(3, seed=1).puzzles)
    with pytest.raises(TypeError, match="gpu must be"):
        lanedoku.solve(puzzles, gpu=0.5)  # type: ignore[arg-type]
