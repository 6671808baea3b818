"""What pytest's doctests of the docs leave out."""

import re

import pytest

from tests.helpers import ROOT, rps, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_readmes_transcript_is_real():
    command, shown = blocks(PAGES[0], "console")[0].split("\n", 1)
    typed = "".join(re.findall("> (.*\n)", shown))
    output = rps(*command.split()[4:], typed=typed)
    assert output == re.sub("> .*", "> ", shown)


def test_the_tutorials_bot_beats_cycle():
    write("mybot.py", *blocks(ROOT / "docs" / "bots.md", "python"))
    output = rps("--player", "mybot.py", "--opponent", "cycle", "--rounds", 50)
    assert output.count("mybot wins:") >= 46


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)",
                                   page.read_text()):
        target = page.parent / file
        assert target.exists(), file
        if anchor:
            heading = f"# {anchor.replace('-', ' ')}\n"
            assert heading in target.read_text().lower().replace("-", " ")
