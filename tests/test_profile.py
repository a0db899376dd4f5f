"""A word's entry, and what is kept to make it quick."""

import json
import shutil

import pytest

import wortfeld
from toy import compound_corpus
from wortfeld import UnknownWordError
from wortfeld.corpus.kept import kept
from wortfeld.io.cache import cache_folder
from wortfeld.space import corpus_contexts


@pytest.mark.parametrize("where", [(), "party=A"])
@pytest.mark.parametrize("word", ["rote", "Fahne", "sehen"])
def test_every_count_is_that_of_its_concordance(speeches, word, where):
    corpus = wortfeld.Corpus(speeches)
    entry = wortfeld.profile(corpus, word, where=where)

    def hits(**narrowing):
        return wortfeld.concordance(
            corpus, entry["word"], pos=entry["pos"], where=where, **narrowing
        )

    assert (entry["frequency"], entry["documents"]) == (len(hits()), len(set(hits()["document"])))
    assert entry["partners"]
    for partner in entry["partners"]:
        assert partner["count"] == len(hits(partner=partner["word"]))
    for sense in entry["senses"] if entry["pos"] == "adjective" else []:
        assert sense["count"] == len(hits(sense=sense["sense"])) > 0
    assert len({example["document"] for example in entry["examples"]}) == len(entry["examples"]) > 3


def test_an_entry_agrees_with_the_other_commands(speeches, cli):
    entry = json.loads(cli("profile", speeches, "fahne", "--json").stdout)
    assert entry == wortfeld.profile(speeches, "Fahne")
    pairs = {
        r["adjective"]: (r["count"], r["log_dice"])
        for r in wortfeld.pairs(speeches).table()
        if r["noun"] == "Fahne"
    }
    assert {p["word"]: (p["count"], p["log_dice"]) for p in entry["partners"]} == pairs
    assert (
        entry["frame"]
        == json.loads(cli("frames", speeches, "Fahne", "--json").stdout)[0]["attributes"]
    )
    assert [n["word"] for n in entry["neighbours"]] == wortfeld.similar(
        speeches, "Fahne", limit=12
    )["word"]
    assert "Partners, by logDice\n  rot " in cli("profile", speeches, "Fahne").stdout


def test_evenness_tells_a_burst_from_a_rare_word():
    filler = "Der Hund bellt, und die Katze schläft. " * 20
    texts = [
        filler + "Der Esel schreit. " * (n % 4 == 0) + "Das Zebra rennt. " * 10 * (n == 0)
        for n in range(40)
    ]
    corpus = wortfeld.index(wortfeld.Table({"text": texts}), lang="de")
    even, bursting = (wortfeld.profile(corpus, word) for word in ("Esel", "Zebra"))
    assert even["frequency"] == bursting["frequency"] == 10
    assert even["evenness"] > 0.9 > 0.2 > bursting["evenness"]


def test_examples_are_whole_and_short_where_they_can_be():
    good = "Der alte Esel trägt die Säcke zur Mühle."
    texts = [
        "esel 12 (3) Esel",
        "Der Esel, " + "der Hund und die Katze, " * 9 + "sie schlafen.",
        good,
    ]
    first = wortfeld.profile(wortfeld.texts(texts), "Esel", lang="de")["examples"][0]
    assert first["left"] + first["match"] + first["right"] == good


def test_a_compound_has_its_scores_and_a_head_its_family(corpus):
    listed = wortfeld.compositionality(corpus, [("Apfelbaum", "Apfel", "Baum")])
    entry = wortfeld.profile(corpus, "Apfelbaum")
    assert entry["transparency"]["score"] == pytest.approx(listed["score"][0], abs=1e-5)
    assert list(wortfeld.compositionality(corpus, ["Apfelbaum"])) == [entry["transparency"]]
    assert "Apfel + Baum" in str(entry)
    [family] = wortfeld.profile(corpus, "Baum")["family"]
    assert (family["part"], family["members"][0]["expression"]) == ("head", "Apfelbaum")


def test_options_for_a_raw_file_reach_only_its_reading(write, cli):
    rows = (
        f"{'AB'[n % 2]},Der alte Apfelbaum trägt süße Äpfel und hat {n} Äste.\n" for n in range(9)
    )
    file = write("old.csv", ("party,Rede\n" + "".join(rows)).encode("cp1252"))
    options = "--encoding", "cp1252", "--text-column", "Rede", "--lang", "de"
    assert "Apfel" in cli("profile", file, "süß", *options).stdout
    assert (
        "Apfelbaum\tB"
        in cli(
            "compositionality",
            file,
            "--items",
            write("list", "Apfelbaum"),
            "--by",
            "party",
            *options,
        ).stdout
    )


def test_an_unknown_word_gets_suggestions(speeches):
    with pytest.raises(UnknownWordError, match="did you mean Fahne"):
        wortfeld.profile(speeches, "Fahme")


def test_counting_at_the_hits_gives_the_scores_of_a_pass(corpus, monkeypatch):
    items = [("Apfelbaum", "Apfel", "Baum"), ("heiße Suppe", "heiß", "Suppe")]
    at_hits = wortfeld.compositionality(corpus, items)
    monkeypatch.setattr(corpus_contexts, "_FEW_PHRASES", 0)
    assert wortfeld.compositionality(corpus, items) == at_hits


class TestKept:
    @pytest.fixture(autouse=True)
    def own_cache(self, monkeypatch, tmp_path):
        monkeypatch.setenv("WORTFELD_CACHE", str(tmp_path / "cache"))
        wortfeld.index(compound_corpus(20), "corpus")

    def frequencies(self, made):
        corpus = wortfeld.Corpus("corpus")
        return kept(corpus, "counts", lambda: made.append(1) or corpus.frequencies).tolist()

    def test_it_is_made_once_and_again_when_the_index_changes(self, tmp_path):
        made, files = [], sorted((tmp_path / "corpus").iterdir())
        assert self.frequencies(made) == self.frequencies(made)
        assert (len(made), sorted((tmp_path / "corpus").iterdir())) == (1, files)
        grown = wortfeld.index(compound_corpus(30), "corpus", replace=True)
        assert self.frequencies(made) == grown.frequencies.tolist()
        assert len(list(cache_folder().glob("*/counts-*"))) == 1

    def test_damage_never_gives_a_result(self):
        expected = self.frequencies([])
        [file] = cache_folder().glob("*/counts-*")
        whole = file.read_bytes()
        flipped = (
            whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 23)
        )
        for damaged in (b"", whole[:20], whole[:-1], bytes(len(whole)), *flipped):
            file.write_bytes(damaged)
            assert (self.frequencies(made := []), made) == (expected, [1])

    def test_a_cache_that_cannot_be_written_costs_only_time(self, write, monkeypatch):
        monkeypatch.setenv("WORTFELD_CACHE", str(write("file", "where a folder is needed")))
        assert self.frequencies(made := []) == self.frequencies(made)
        assert len(made) == 2

    def test_what_was_kept_of_a_deleted_index_goes(self):
        kept(wortfeld.Corpus(shutil.copytree("corpus", "other")), "one", lambda: 1)
        assert list(cache_folder().glob("*/one-*"))
        shutil.rmtree("other")
        self.frequencies([])
        assert not list(cache_folder().glob("*/one-*"))

    def test_other_folders_in_the_cache_are_left_alone(self, write):
        own = write("cache/notes/origin", "no such path")
        self.frequencies([])
        assert own.exists()

    def test_a_kept_model_is_the_one_that_cluster_makes(self, tmp_path):
        wortfeld.model_of("corpus")
        wortfeld.model_of("corpus").save("kept")
        wortfeld.cluster("corpus").save("made")
        assert (tmp_path / "kept").read_bytes() == (tmp_path / "made").read_bytes()
