import json
import subprocess
import sys

import pytest


@pytest.fixture
def lexsubcon(tmp_path):
    (tmp_path / "gold").write_text("bright.a 1 :: clever 3;smart 1;\nbright.a 2 :: vivid 2;\n")
    (tmp_path / "best").write_text("bright.a 1 :: clever\nbright.a 1 :: smart\n")
    (tmp_path / "other").write_text("bright.a 9 :: clever\n")
    (tmp_path / "capitals").write_text("bright.a 1 :: Clever\nbright.a 2 :: Dull\n")
    script = (
        "import sys; sys.modules['torch'] = None; import lexsubcon.cli.main as m; exit(m.main())"
    )
    return lambda arguments: subprocess.run(
        [sys.executable, "-c", script, *arguments.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )


def test_evaluate_prints_results_apart_from_warnings(lexsubcon):
    done = lexsubcon("evaluate --gold gold --best best --json")
    assert json.loads(done.stdout) == {
        "best": 37.5,
        "best_mode": 50,
        "p_at_1": 50,
        "scored_items": 2,
        "items_with_mode": 2,
    }
    assert "best, line 2 (1 in all): an id is repeated" in done.stderr
    assert "lacks 1 of the 2 gold ids" in done.stderr
    assert lexsubcon("evaluate --gold gold --best best").stdout.split()[:2] == ["best", "37.50"]


def test_answers_lost_to_letter_case_are_pointed_out(lexsubcon):
    assert "1 answers, such as 'Clever'" in lexsubcon("evaluate --gold gold --best capitals").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "required: command"),
        ("evaluate --gold gold", "give --best, --oot, --ranked, --swords or --tsar"),
        ("evaluate --gold absent --best best", "absent: No such file"),
        ("evaluate --gold gold --oot best", "best, line 1"),
        ("evaluate --gold gold --best other", "none of the gold's ids"),
        ("evaluate --gold gold --split dev --best best", "go with --dataset"),
        ("evaluate --gold gold --swords best", "this gold goes with best, oot, ranked files"),
        ("compare --gold gold capitals absent", "absent: No such file"),
        ("compare --gold gold .", "has no predictions.best"),
        ("compare --gold gold capitals --metrics bset", "'bset' is not one of best,"),
        ("compare --dataset ls70 best", "'ls70' is not one of sample, ls07"),
    ],
)
def test_a_mistake_gets_one_line_and_a_non_zero_exit(lexsubcon, arguments, cause):
    done = lexsubcon(arguments)
    assert done.returncode != 0
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("arguments", "content", "cause"),
    [
        ("suggest a --configfile in.yaml", "a: " + "[" * 2000 + "]" * 2000, "nested too deeply"),
        ("run --configfile in.yaml", "{a: " * 2000 + "}" * 2000, "nested too deeply"),
        ("suggest a --configfile in.yaml", '"\\e[2Jkey": 1', "unknown config key ' [2Jkey'"),
        ("suggest --input in.yaml --format csv", "\x1b[2Ja,b\n1,2", "only  [2Ja, b"),
    ],
    ids=lambda each: each[:12],
)
def test_a_hostile_file_gets_one_plain_line(lexsubcon, tmp_path, arguments, content, cause):
    (tmp_path / "in.yaml").write_text(content)
    done = lexsubcon(arguments)
    assert (done.returncode, done.stderr.count("\n"), "\x1b" in done.stderr) == (1, 1, False)
    assert cause in done.stderr


def test_a_systems_name_reaches_no_terminal_raw(lexsubcon):
    for layout in ("table", "csv", "latex"):
        done = lexsubcon(f"compare --gold gold a\x1b[2J=best --format {layout}")
        assert (done.returncode, "\x1b" in done.stdout + done.stderr) == (0, False)


def test_a_repeated_config_key_is_a_warning(lexsubcon, tmp_path):
    (tmp_path / "in.yaml").write_text("weights: {gloss: 1}\nseed: 1\nweights: {learned: 2}\n")
    errors = lexsubcon("suggest a --configfile in.yaml").stderr
    assert "warning: in.yaml, line 3: the key 'weights' is repeated" in errors
