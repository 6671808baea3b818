"""What pytest's doctests of the docs leave out."""

import json
import re

import pytest

from rps import load_rulebook, spock
from tests.helpers import ROOT, rps, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"),
                      re.DOTALL)


def test_the_readmes_transcript_is_real():
    command, shown = blocks(PAGES[0], "console")[0].split("\n", 1)
    typed = "".join(re.findall("> (.*\n)", shown))
    output = rps(*command.split()[4:], typed=typed)
    assert output.startswith(re.sub("> .*", "> ", shown))


@pytest.mark.slow
def test_the_tutorial_is_true():
    page = ROOT / "docs" / "bots.md"
    first, improved = blocks(page, "python")
    write("mybot.py", first)
    output = rps("check", "mybot.py")
    assert "predictable" in output and "uses no chance" in output
    for line in blocks(page, "text")[0].splitlines():
        assert line in output
    write("mybot.py", improved)
    rows = json.loads(rps("check", "mybot.py", "--json"))
    assert rows[0]["result"].startswith("beats 5 of")


def test_the_manuals_rules_files_are_read():
    texts = blocks(ROOT / "docs" / "playing.md", "text")
    five, declared = (load_rulebook(write("a.txt", text))
                      for text in texts[-2:])
    assert five.has_rules_of(spock.RULEBOOK)
    assert declared.beats("dragon", "magic-wand")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)",
                                   page.read_text("utf-8")):
        target = page.parent / file
        assert target.exists(), file
        if anchor:
            heading = f"# {anchor.replace('-', ' ')}\n"
            assert heading in target.read_text("utf-8").lower().replace(
                "-", " ").replace("'", "")
