"""Every command that goes record by record, on the cluster."""

import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lanedoku
from lanedoku import cluster
from lanedoku.cluster import _cards
from support import DATA, PUZZLES, ROOT, SOLUTIONS, command, joined

FAULTS = ROOT / "tests/defaults"


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("count", {"limit": 5, "columns": ["count", "puzzle"]}, ["--limit=5", "--columns=count,puzzle"]),
        ("enumerate", {}, []),
        ("check", {"minimal": True}, ["--minimal"]),
        ("convert", {"blank": "0"}, ["--blank=0"]),
        ("explain", {"next": True}, ["--next"]),
        ("minimize", {"seed": 3, "keep": True}, ["--seed=3", "--keep"]),
        ("canon", {}, []),
        ("augment", {"seed": 3, "copies": 2}, ["--seed=3", "--copies=2"]),
        ("augment", {"seed": 3, "sample": 4}, ["--seed=3", "--sample=4"]),
        ("augment", {"seed": 3, "sample": 1, "keep": True}, ["--seed=3", "--sample=1", "--keep"]),
        ("neighbors", {"off": 0}, ["--off=0"]),
    ],
)
def test_the_parts_equal_one_machines_output(client, out, tmp_path, name, options, words):
    (tmp_path / "in").write_text("\n".join(PUZZLES[:9]) + "\n")
    run = cluster.run(name, tmp_path / "in", out, shard_size=3, format="csv", scheduler=client, **options)
    assert len(run.parts) == 3
    assert joined(out) == command(name, tmp_path / "in", "-f", "csv", *words)


def test_augment_numbers_pairs_with_a_damaged_solution_as_one_machine_does(client, out, tmp_path):
    lines = [grid for pair in zip(PUZZLES[:12], SOLUTIONS[:12], strict=True) for grid in pair]
    lines[19] = lines[19][:-1]
    (tmp_path / "in").write_text("\n".join(lines) + "\n")
    inputs = [tmp_path / "in"] * 2
    cluster.run("augment", inputs, out, pairs=True, seed=3, sample=20, format="csv", scheduler=client)
    assert joined(out) == command("augment", *inputs, "--pairs", "--seed=3", "--sample=20")


def test_a_part_without_rows_has_the_types_of_the_others(client, out, tmp_path):
    (tmp_path / "in.jsonl").write_text(f'{{"id": 7, "puzzle": "{PUZZLES[0]}"}}\n')
    options = {"seed": 1, "sample": 1, "copies": 0, "keep": True, "scheduler": client}
    run = cluster.run("augment", [tmp_path / "in.jsonl"] * 3, out, **options)
    assert [pq.read_schema(part).field("id").type for part in run.parts] == ["int64"] * 3
    assert pq.read_table(out)["id"].to_pylist() == [7]
    assert cluster.run("augment", [tmp_path / "in.jsonl"] * 3, out, **options).reused == 3


def test_options_mean_what_they_do_in_the_calls(client, out, tmp_path):
    sparse = "." * 36 + SOLUTIONS[0][36:]
    (tmp_path / "in").write_text(f"{sparse}\n")
    cluster.run("count", tmp_path / "in", out, limit=None, no_mmap=True, scheduler=client)
    assert pq.read_table(out)["count"].to_pylist() == [lanedoku.count(sparse, limit=None).count]
    assert pq.read_table(out)["count"][0].as_py() > 1000
    assert cluster.run("count", tmp_path / "in", out, limit=0, scheduler=client).reused == 1
    assert cluster.generate(1, tmp_path / "made", size=12, clues=100, scheduler=client).rows == 1


def test_dedupe_takes_one_kind(client, out, tmp_path):
    command("generate", "--pencilmarks", "--seed=1", "-o", tmp_path / "marks.txt", "-f", "lines")
    with pytest.raises(ValueError, match="a run takes one kind"):
        cluster.dedupe([DATA / "easy.csv", tmp_path / "marks.txt"], out, by="solution", scheduler=client)


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_shard_without_an_answer_is_judged_by_the_columns_of_the_whole(client, out, tmp_path, as_folder):
    table = pa.table({"puzzle": PUZZLES[:6], "response": [*SOLUTIONS[:4], "I give up", None]})
    source = tmp_path / "in"
    if as_folder:
        source.mkdir()
        for part in range(3):
            pq.write_table(table.slice(2 * part, 2), source / f"part-{part}.parquet")
    else:
        pq.write_table(table, source, row_group_size=2)
    run = cluster.run("check", source, out, format="csv", scheduler=client)
    assert (len(run.parts), run.statuses) == (3, {"ok": 4, "malformed": 2})
    assert joined(out) == command("check", source, "-f", "csv")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (f"puzzle\n{PUZZLES[1]}\n", "lacks the column 'solution'"),
        (f"puzzle,prediction\n{PUZZLES[1]},{SOLUTIONS[1]}\n", "several columns may hold the answers"),
        ("puzzle,solution\n1.....2..3.....4,1243342143122134\n", "a run takes one kind"),
    ],
)
def test_a_folder_that_one_machine_refuses_is_refused(out, tmp_path, second, cause):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/part-0.csv").write_text(f"puzzle,solution\n{PUZZLES[0]},{SOLUTIONS[0]}\n")
    (tmp_path / "in/part-1.csv").write_text(second)
    with pytest.raises(ValueError, match=cause):
        cluster.run("check", tmp_path / "in", out)


def test_shards_keep_a_users_status_and_warn_as_one_machine_does(client, out, tmp_path):
    table = pa.table({"puzzle": PUZZLES[:2], "puzzle_2": PUZZLES[2:4], "status": ["draft", "solved"]})
    pq.write_table(table, tmp_path / "in", row_group_size=1)
    with pytest.warns(UserWarning, match="several columns may hold the puzzles"):
        cluster.solve(tmp_path / "in", out, keep=True, format="csv", scheduler=client)
    assert joined(out) == command("solve", tmp_path / "in", "--keep", "-f", "csv")


def test_other_sizes(client, out, tmp_path):
    cluster.generate(8, tmp_path / "made", seed=1, size=6, shard_size=4, scheduler=client)
    command("convert", tmp_path / "made", "-o", tmp_path / "in")
    assert len(cluster.solve(tmp_path / "in", out, shard_size=2, format="csv", scheduler=client).parts) == 4
    assert joined(out) == command("solve", tmp_path / "in", "-f", "csv")


def test_the_list_of_dropped_records_is_refused_with_advice(out):
    with pytest.raises(TypeError, match=r"no option 'dropped': .*one machine"):
        cluster.dedupe(DATA / "easy.csv", out, dropped=1)
    assert not out.exists()


def test_accuracies_are_added_up_over_the_parts(client, out, tmp_path):
    answers = [*SOLUTIONS[:4], PUZZLES[4], SOLUTIONS[0]]
    rows = pa.table({"puzzle": PUZZLES[:6], "answer": answers, "level": list("abbaab")})
    pq.write_table(rows, tmp_path / "in.parquet", row_group_size=2)
    here = lanedoku.check(rows, group_by="level")
    for reused in (0, 3):
        run = cluster.run("check", tmp_path / "in.parquet", out, group_by="level", scheduler=client)
        assert (run.reused, run.answer_accuracy, run.cell_accuracy) == (reused, 4 / 6, here.cell_accuracy)
        assert run.groups == here.groups


def test_the_hardest_of_one_file(client, out, mixed_file):
    run = cluster.rate(mixed_file, out, top=3, shard_size=5, format="csv", scheduler=client)
    assert (run.rows, joined(out)) == (3, command("rate", mixed_file, "--top=3", "-f", "csv"))


def test_answers_in_a_file_of_their_own(client, out, tmp_path):
    source, answers = tmp_path / "in", tmp_path / "answers.csv"
    source.write_text("\n".join(PUZZLES[:3]))
    answers.write_text(
        f"a,b\n{SOLUTIONS[0]},{SOLUTIONS[0]}\n{SOLUTIONS[1]},no\n{SOLUTIONS[2]},{SOLUTIONS[0]}\n"
    )
    options = {"answer_column": "b", "shard_size": 1, "format": "csv", "scheduler": client}
    run = cluster.run("check", source, out, answers=answers, **options)
    assert run.statuses == {"ok": 1, "malformed": 1, "changes-clue": 1}
    assert joined(out) == command("check", source, "--answers", answers, "--answer-column=b", "-f", "csv")
    moved = answers.rename(tmp_path / "moved")
    assert cluster.run("check", source, out, answers=moved, **options).reused == 1
    moved.write_text(moved.read_text().replace("no", SOLUTIONS[1]))
    with pytest.raises(ValueError, match="moved differs from the input"):
        cluster.run("check", source, out, answers=moved, **options)


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [("rate", {"top": 1}, "--rating"), ("check", {"answers": DATA / "easy.csv"}, "--answer-column")],
)
def test_an_option_that_needs_one_shard_is_refused_for_several_files(out, name, options, advice):
    with pytest.raises(ValueError, match=f"takes one input file on a cluster, not 2: .*{advice}"):
        cluster.run(name, [DATA / "easy.csv"] * 2, out, **options)
    assert not out.exists()


def test_a_column_in_a_path_is_not_lost(out):
    with pytest.raises(ValueError, match="would be lost"):
        cluster.run("convert", FAULTS / "hive", out)


def test_a_kept_column_named_depth_is_untouched(client, out):
    cluster.rate(FAULTS / "depth_big.csv", out, keep=True, scheduler=client)
    given = command("convert", FAULTS / "depth_big.csv", "-f", "csv", "--columns=depth").split()[1:]
    assert pq.read_table(out)["depth"].to_pylist() == given


def test_a_shared_solution_is_a_leak(client, out, tmp_path):
    (tmp_path / "solved").write_text(f"{SOLUTIONS[0]}\n{SOLUTIONS[4]}\n")
    (tmp_path / "train").write_text(command("minimize", tmp_path / "solved", "--seed=1"))
    (tmp_path / "in").write_text("\n".join(PUZZLES[:6] + PUZZLES[:2]) + "\n")
    there = {"against": tmp_path / "train", "shard_size": 2, "format": "csv", "scheduler": client}
    assert cluster.dedupe(tmp_path / "in", out, **there).statuses == {"kept": 4, "duplicate": 1, "leaked": 3}
    assert joined(out) == command("dedupe", tmp_path / "in", "--against", tmp_path / "train", "-f", "csv")
    shutil.rmtree(out)
    assert cluster.dedupe(tmp_path / "in", out, by="puzzle", **there).statuses == {"kept": 6, "duplicate": 2}


def test_a_puzzle_with_several_solutions_leaks_by_its_stored_one(client, out, tmp_path):
    sparse = [it[:27] + "." * 54 for it in SOLUTIONS]
    (tmp_path / "train").write_text(
        f"quiz,label,old\n{sparse[0]},{SOLUTIONS[0]},{SOLUTIONS[2]}\n{PUZZLES[1]},,\n"
    )
    rows = pa.table({"puzzle": [PUZZLES[0], sparse[1], PUZZLES[2], sparse[3]], "label": SOLUTIONS[:4]})
    pq.write_table(rows, source := tmp_path / "in.parquet", row_group_size=2)
    options = {"against": tmp_path / "train", "answer_column": "label"}
    assert lanedoku.dedupe(rows, **options).status.tolist() == ["leaked", "leaked", "kept", "kept"]
    for by in ("auto", "solution"):
        run = cluster.dedupe(source, out / by, by=by, format="csv", scheduler=client, **options)
        assert run.statuses == {"kept": 2, "leaked": 2}
        assert joined(out / by) == command(
            "dedupe", source, "--against", tmp_path / "train", "--by", by, "-fcsv"
        )


def test_a_job_that_reads_no_solutions_does_not_mind_two_columns_of_them(client, out, tmp_path):
    (source := tmp_path / "in").write_text(
        f"quiz,answer,prediction\n{PUZZLES[0]},{SOLUTIONS[0]},{SOLUTIONS[1]}\n"
    )
    assert cluster.solve(source, out, scheduler=client).statuses == {"solved": 1}
    assert lanedoku.dedupe(PUZZLES[:1], against=source, answer_column="answer").status.tolist() == ["leaked"]


def test_a_folder_of_against_has_one_choice_of_columns(out, tmp_path):
    (folder := tmp_path / "train").mkdir()
    (folder / "part-0.csv").write_text(f"puzzle\n{PUZZLES[0]}\n")
    (folder / "part-1.csv").write_text(f"puzzle,solution\n{PUZZLES[1]},{SOLUTIONS[1]}\n")
    with pytest.raises(ValueError, match="lacks the column 'solution'"):
        cluster.dedupe(DATA / "easy.csv", out, against=folder)


def test_shards_that_run_at_once_get_a_card_each(monkeypatch, tmp_path):
    monkeypatch.setattr(
        _cards, "_devices", lambda: [("A1", False), ("B", False), ("A2", False), ("soft", True)]
    )
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    card = _cards.own_card
    with (
        card(True) as first,
        card(True) as second,
        card("a") as named,
        card(True) as shared,
        card(1) as fixed,
    ):
        assert (first, second, named, shared, fixed) == (0, 1, 2, 0, 1)
    with card(True) as again:
        assert again == 0


def test_shards_split_as_one_machine_does(client, out):
    source, into = DATA / "puzzles.txt", {"a": 3, "b": 1}
    cluster.run("split", source, out, into=into, seed=2, shard_size=300, format="csv", scheduler=client)
    assert joined(out) == command("split", source, "--into", "a=3,b=1", "--seed", 2)
