import json

import covey


def test_it_recommends_what_analyze_would_choose(covey_command):
    printed = json.loads(covey_command("choose-k", "table.csv", "--json").out)
    selection = covey.analyze("table.csv").selection
    assert (printed["best_k"], printed["verdict"]) == (3, selection.verdict)
    assert [row["silhouette"] for row in printed["table"]] == selection.table["silhouette"].tolist()
    assert printed["elbow"][0]["k"] == 1


def test_it_shows_the_evidence_for_a_range(covey_command):
    done = covey_command("choose-k", "table.csv", "-k", "1-5")
    assert done.out.startswith("Recommended k: 3. Verdict: strong.")
    assert "silhouette" in done.out
