"""A review file: how it is made, what it settles, and what carries over."""

import tomllib
from pathlib import Path

import pytest

from tests.support import EXAMPLES, ROOT, cli, cli_json, flat
from warodds import load_rules
from warodds.engine.terms import fingerprint
from warodds.game.writing import toml_value

RULE = "A player who surrenders forfeits one-half of the wager."
FIGURE = "A player who always gives up faces an edge of 3.70%, and 12.34% on Sundays."
FILING = f"# Casino War\n\n{RULE}\n\n{FIGURE}\n\n| Figure | Valeur |\n|---|---|\n| Edge | 2.88% |\n"
DECIDED = {
    RULE: {"decision": "agrees"},
    FIGURE: {"decision": "agrees"},
    "Valeur": {"means": "value"},
}


def review(items=DECIDED, reviewer="Compliance desk", rules="standard", name="r.toml"):
    lines = [f'reviewer = "{reviewer}"', f'rules = "{fingerprint(load_rules(rules))}"']
    for text, entry in items.items():
        pairs = {"text": text, **entry}.items()
        lines += ["[[items]]", *(f"{key} = {toml_value(value)}" for key, value in pairs)]
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def entries(name):
    return {x["text"]: x for x in tomllib.loads(Path(name).read_text("utf-8"))["items"]}


@pytest.fixture
def filing(write):
    return write("f.md", FILING)


def test_a_new_review_lists_each_open_item_with_its_hints(filing):
    assert "warodds verify f.md --review r.toml" in cli("review f.md --output r.toml")
    assert list(entries("r.toml")) == [RULE, FIGURE, "Valeur"]
    text = Path("r.toml").read_text()
    assert '# Hint: claims = ["main bet, house edge, always surrender=3.70%"]' in text
    assert "# No figure was found for: 12.34%" in text
    assert cli("verify f.md --review r.toml", code=2).startswith("INCOMPLETE: 3 items")


def test_hints_cover_each_paytable_and_approved_shoe(write):
    rules = f"--rules {EXAMPLES / 'partypoker-nj.toml'} --set approved_decks=[6,8]"
    cli(f"review {write('f.md', 'Edges near 10.36% pay 2 to 1.')} {rules} --output r.toml")
    text = Path("r.toml").read_text()
    assert "tie bet, house edge, paytable No Bonus 11, 8 decks=10.36%" in text
    assert "main bet, war tied pays, paytable Bonus 10=2 to 1" in text


def test_a_whole_review_passes_and_is_counted(filing):
    assert flat(cli(f"verify f.md --review {review()}")).startswith(
        "PASS: 1 of 1 claim holds; reviewed by Compliance desk (2 agrees, 1 explained)"
    )
    data = cli_json("verify f.md --review r.toml")["review"]
    assert (data["reviewer"], data["counts"]) == ("Compliance desk", {"agrees": 2, "explained": 1})


def test_decisions_count_only_under_a_name(filing, verified):
    result = verified(filing, review=review(reviewer=" "))
    assert (result.status, len(result.unread)) == ("INCOMPLETE", 3)
    assert "names no reviewer" in result.notes[0]


def test_a_text_that_differs_fails_and_is_quoted(filing):
    review(DECIDED | {RULE: {"decision": "differs", "note": "It is all of it."}})
    text = flat(cli("verify f.md --review r.toml", code=1))
    assert f'"{RULE}" differs from the rules. The reviewer notes: It is all of it.' in text


@pytest.mark.parametrize(("value", "status"), [("3.70%", "PASS"), ("3.07%", "FAIL")])
def test_a_reviewers_claim_is_judged_like_any_other(filing, verified, value, status):
    entry = {"decision": "agrees", "claims": [f"house edge, always surrender={value}"]}
    result = verified(filing, review=review(DECIDED | {FIGURE: entry}))
    assert (result.status, result.claims[-1].place) == (status, "f.md, paragraph 3")


def test_a_claim_or_meaning_that_is_not_understood_is_a_fault(filing):
    review(DECIDED | {FIGURE: {"decision": "agrees", "claims": ["luck=3.70%"]}})
    assert 'Unknown word: "luck"' in cli("verify f.md --review r.toml --allow-unread", code=2)
    review(DECIDED | {"Valeur": {"means": "Wert"}})
    assert "is not understood" in cli("verify f.md --review r.toml", code=2)


def test_a_label_cannot_be_agreed_with_and_if_irrelevant_drops_its_values(filing, verified):
    agreed = verified(filing, review=review(DECIDED | {"Valeur": {"decision": "agrees"}}))
    assert [each.text for each in agreed.unread] == ["Valeur"]
    dropped = verified(filing, review=review(DECIDED | {"Valeur": {"decision": "irrelevant"}}))
    assert (dropped.status, dropped.claims, dropped.dropped) == ("PASS", (), 1)


def test_a_meaning_is_read_in_place_of_the_text(write, verified):
    write("c.csv", "Huit jeux de cartes\nFigure,Claimed\nHouse edge,2.88%\n")
    assert (
        verified("c.csv", review=review({"Huit jeux de cartes": {"means": "8 decks"}})).status
        == "FAIL"
    )


def test_a_title_can_be_said_to_head_simulated_figures(write, verified):
    write("c.csv", "Figure,Claimed\nHouse edge,2.88%\n\nTrial run\nHouse edge,2.91%\n")
    result = verified("c.csv", review=review({"Trial run": {"means": "simulated"}}))
    assert (result.status, result.dropped) == ("PASS", 1)


def test_a_decision_never_drops_what_is_understood(write, verified):
    write("c.csv", "Figure,Claimed\nHouse edge,9.99%\n")
    assert (
        verified("c.csv", review=review({"House edge": {"decision": "irrelevant"}})).status
        == "FAIL"
    )


@pytest.mark.parametrize("changed", [RULE.replace("one-half", "all"), f"~~{RULE}~~"])
def test_only_changed_text_comes_back_in_a_revision(write, verified, changed):
    revision = write("g.md", f"# Overview\n\n{FILING.replace(RULE, changed)}")
    assert [each.place for each in verified(revision, review=review()).unread] == [
        "g.md, paragraph 3"
    ]


def test_other_rules_reopen_each_agrees_and_nothing_else(filing, verified):
    review(DECIDED | {FIGURE: {"decision": "irrelevant"}})
    changed = {"settings": {"tie.surrender": 1}}
    assert [x.text for x in verified(filing, review="r.toml", changes=changed).unread] == [RULE]
    reworded = {"settings": {"name": "Other", "war.tie": {"pot": 3}}}
    assert verified(filing, review="r.toml", changes=reworded).passed


def test_a_new_review_keeps_the_decisions_made(filing, write):
    review(DECIDED | {RULE: {"decision": "agrees", "note": "See rule 4."}})
    write("g.md", f"{FILING.replace(FIGURE, '')}\nDealers wear gloves.\n")
    assert "1 item to review" in cli("review g.md --review r.toml --output new.toml")
    kept = entries("new.toml")
    assert (kept[RULE]["note"], kept["Valeur"]["means"]) == ("See rule 4.", "value")
    assert (kept[FIGURE]["decision"], kept["Dealers wear gloves."]["decision"]) == ("agrees", "")


@pytest.mark.parametrize("options", ["", "--review r.toml"])
def test_a_review_with_decisions_is_never_overwritten(filing, options):
    before = Path(review()).read_bytes()
    assert "may hold decisions" in cli(f"review f.md {options} --output r.toml", code=2)
    assert Path("r.toml").read_bytes() == before


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"decision": "fine"}, "use agrees, differs or irrelevant"),
        ({"decison": "agrees"}, 'Did you mean "decision"'),
        ({"decision": "agrees", "means": "8 decks"}, "keep one"),
    ],
)
def test_a_faulty_review_is_refused(filing, entry, message):
    assert message in cli(f"verify f.md --review {review({RULE: entry})}", code=2)


def test_a_stored_review_still_settles_its_submission():
    folder = ROOT / "tests" / "promises" / "2.0.0"
    line = f"verify {folder / 'filing.md'} --rules {folder / 'house.toml'}"
    assert cli(f"{line} --review {folder / 'review.toml'}").startswith("PASS")


def test_an_agreed_text_is_open_again_under_another_bet(write, verified):
    rule, edge = "It wins even money.\n\n", "House edge: {}\n\n".format
    main, tie = f"# Main bet\n\n{edge('2.88%')}", f"# Tie bet\n\n{edge('18.65%')}"
    cli(f"review {write('f.md', main + rule + tie)} --output r.toml")
    text = Path("r.toml").read_text().replace('decision = ""', 'decision = "agrees"')
    write("r.toml", text.replace('reviewer = ""', 'reviewer = "Desk"'))
    assert verified(write("f.md", tie + main + rule), review="r.toml").passed
    moved = verified(write("f.md", main + tie + rule), review="r.toml")
    assert [(x.text, x.under) for x in moved.unread] == [(rule.strip(), ("the tie bet",))]


def test_no_option_takes_back_a_difference(filing, verified):
    differs = review(DECIDED | {RULE: {"decision": "differs"}})
    assert verified(filing, review=differs, read={RULE: "ignore"}).status == "FAIL"


def test_a_whole_table_can_be_given_its_bet(write, verified):
    write("f.csv", "Outcome,Pays\nSuited tie,10 to 1\nUnsuited tie,11 to 1\n")
    (table,) = verified("f.csv").unread
    result = verified("f.csv", review=review({table.text: {"means": "tie bet"}}))
    assert (result.status, [x.holds for x in result.verdicts]) == ("FAIL", [True, False])
    assert result.decision_counts == {"explained": 1}


def test_a_meaning_that_settles_nothing_is_pointed_out(write, verified):
    write("f.csv", "House edge,2.88%,2.90%\n")
    (row,) = verified("f.csv").unread
    result = verified("f.csv", review=review({row.text: {"means": "8 decks"}}))
    assert (result.status, "does not settle it" in result.notes[0]) == ("INCOMPLETE", True)


def test_a_value_counts_as_unchecked_until_a_claim_covers_it(write, verified):
    write("f.csv", "Figure,Value\nHouse edge,2.88%\nRetour,97.12%\n")
    dropped = verified("f.csv", review=review({"Retour": {"decision": "irrelevant"}}))
    assert (dropped.dropped, dropped.notes) == (
        1,
        ("f.csv: 1 value passed over, and not checked.",),
    )
    claimed = {"Retour": {"decision": "irrelevant", "claims": ["RTP=97.12%"]}}
    assert verified("f.csv", review=review(claimed)).dropped == 0


def test_hints_cover_the_other_shoes_of_a_submission_and_pass_over_references(write):
    text = "Decks,House edge\n6,2.88%\n8,2.90%\n\nSince Rev. 1.2 of 03/02/2026 ties lose 17.83%\n"
    cli(f"review {write('f.csv', text)} --output r.toml")
    comments = [
        x for x in Path("r.toml").read_text().splitlines() if x.startswith(("# Hi", "# No"))
    ]
    assert comments == ['# Hint: claims = ["tie bet, house edge, 8 decks=17.83%"]']


def test_a_table_that_differs_still_does_when_its_words_are_explained(write, verified):
    write("f.csv", "Figure,Value\nFoo,97.12%\nBar,1.05\n")
    differs = review({verified("f.csv").unread[0].text: {"decision": "differs"}})
    assert verified("f.csv", review=differs, read=["Foo=RTP", "Bar=SD"]).status == "FAIL"


def test_a_claim_is_judged_beside_a_meaning(filing, verified):
    entry = {"means": "summary", "claims": ["house edge=12.34%"]}
    assert verified(filing, review=review(DECIDED | {FIGURE: entry})).status == "FAIL"


def test_one_claim_covers_one_of_several_equal_values(write, verified):
    write("f.csv", "Figure,Value\nFoo,2.88%\nBar,2.88%\nBaz,2.88%\n")
    entry = {"decision": "agrees", "claims": ["house edge=2.88%"]}
    assert verified("f.csv", review=review({verified("f.csv").unread[0].text: entry})).dropped == 2
