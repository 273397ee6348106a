from dataclasses import replace

from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.papers import TABLES, Column, Job, Table, table_jobs
from patchface.models.methods import parse_params


def test_every_cell_of_every_table_is_a_valid_training_request():
    jobs = table_jobs(list(TABLES.values()))
    assert all(parse_params(job.method, job.params, job.protocol.input) for job in jobs)
    assert {"nfl", "def", "block-src", "boosted-lre", "mct"} <= {job.method for job in jobs}


def test_the_columns_of_one_protocol_share_one_training():
    assert len(table_jobs([TABLES["lre-2"]], ["lre"])) == 1


def test_only_yale_b_at_25_dimensions_enrols_fewer():
    def enrolled(name, dimensions):
        return Job(PROTOCOLS[name], "lrc", {}).at_dimensions(dimensions).protocol.enrol

    assert [enrolled("yaleb-30", 25), enrolled("yaleb-30", 50), enrolled("ar-13", 25)] == [
        20,
        30,
        13,
    ]


def test_a_table_puts_each_result_in_its_cell_beside_the_printed_figure(orl):
    columns = [Column(f"{count}-D", "orl-5", dimensions=count) for count in (4, 50)]
    table = Table("ORL", columns, {"nn pca": (11.1, 22.2), "lrc pca": (33.3,)})
    job = table.jobs("nn pca")[1]
    result = Evaluator(orl).evaluate(
        replace(job.protocol, people=10), job.method, job.params, seeds=1
    )
    _, _, row = table.render([result]).splitlines()
    ours = result.sets["all"].full["rank1"]
    cells = [cell.strip() for cell in row.strip("|").split("|")]
    assert cells == ["nn pca", "not run (11.1)", f"{ours} (22.2)", "1"]
