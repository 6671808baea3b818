from html.parser import HTMLParser

from rps.bots.runner.bot import Student
from rps.classroom.submissions.examine import Note
from tests.classroom.results.synthetic import entrant, published

EMPTY_TAGS = {"meta", "input", "wbr"}


class Report(HTMLParser):
    """The page's text, and what is `public` even with the names hidden."""

    def __init__(self, strengths, **options):
        super().__init__()
        self.text = self.public = ""
        self.labels, self.ids, self._open = {}, [], []
        self.feed(published(strengths, **options)["report.html"].decode())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids += filter(None, [attributes.get("id")])
        self.public += " ".join(filter(None, attributes.values()))
        if tag not in EMPTY_TAGS:
            self._open.append(attributes)

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        classes = {name for each in self._open
                   for name in each.get("class", "").split()}
        if "alias" not in classes:
            self.text += data
        if "private" not in classes:
            self.public += data
        if self._open and "for" in self._open[-1]:
            self.labels[data] = self._open[-1]["for"]


def test_it_leads_with_the_winner_or_the_tie_and_the_faults():
    field = {entrant("s01"): 0, entrant("s02"): 9,
             entrant("s03", fault="!"): 0}
    lead = Report(field).text.partition("Ranking")[0]
    assert "Winner: s02" in lead and "1 fault" in lead
    lead = Report(field | {entrant("s04"): 9}).text.partition("Ranking")[0]
    assert "2 tie for first\ns02, s04" in lead and "Winner" not in lead


def test_no_name_is_left_when_the_names_are_hidden():
    report = Report({entrant("s01/a"): 9, entrant("s02"): 0,
                     entrant("s03", fault="s03 slipped"): 0},
                    notes=[Note("s04", "was passed over")])
    for secret in ("s01/a", "s02", "s03 slipped", "s04", "submissions"):
        assert secret in report.text
    assert "s0" not in report.public and "submissions" not in report.public
    assert "Bot 2" in report.public


def test_every_student_can_be_found_from_a_to_z():
    report = Report({entrant("x", Student("S02")): 9, entrant("s03"): 0,
                     entrant("s01", fault="!"): 0})
    assert list(report.labels.items())[1:] == [
        ("s01", "bot3"), ("S02: x", "bot1"), ("s03", "bot2")]
    assert report.ids == ["hide", "bot1", "bot2", "bot3"]
