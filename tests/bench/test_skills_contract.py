"""Each check refuses a rendering that was spoiled in its one way."""

import pytest

from brevi.bench.skills.contract import breaches, exposure
from brevi.catalog.entries import SKILL_MODES, Skill, SkillOptions
from brevi.catalog.renderer import Rendering, render

SKILLS = [
    Skill("tea", "Brew <b>green</b> tea.\n- hot: 80 degrees", "/s/tea/SKILL.md"),
    Skill("rye bread", "Bake a dense loaf of rye overnight.", "/s/rye bread/SKILL.md"),
    Skill("jam", "Boil fruit with sugar.", "/else/where.md"),
]
SYSTEM = """\
<skill_catalog>
A remark.
At /s/{name}/SKILL.md:
tea
- "rye bread": Bake a dense loaf…
jam (/else/where.md)
</skill_catalog>"""
ATTACHED = """\
<relevant_skills>
- tea: Brew &lt;b>green&lt;/b> tea.
  - hot: 80 degrees
</relevant_skills>"""


def spoiled(old="", new=""):
    return Rendering(SYSTEM.replace(old, new), (ATTACHED.replace(old, new),), ("tea",))


def test_exposure_is_read_from_the_text():
    seen = exposure(SKILLS, spoiled()._replace(promoted=()))
    assert seen == ({"tea"}, {"tea", "rye bread"}, {"tea", "rye bread", "jam"}, ())


@pytest.mark.parametrize(
    ("old", "new", "breach"),
    [
        ("jam (/else/where.md)\n", "", "'jam' is not listed"),
        ("md:\ntea", "md:\ntea cake", "'cake' is listed"),
        ("md:\ntea", "md:\njam (/else/where.md) tea", "out of order"),
        (" (/else/where.md)", "", "'jam' cannot be loaded"),
        ("At /s/", "At /t/", "'tea' cannot be loaded"),
        ("tea.\n  - hot: 80 degrees", "tea…", "'tea' is promoted but not whole"),
        ("dense loaf…", "loaf dense…", "not an ordered extract"),
        ("dense loaf…", "light loaf…", "not an ordered extract"),
        ("loaf…", "loaf", "not marked"),
        ("&lt;/b>", "</b>", "markup did not stay text"),
        ("  - hot", "- hot", "reads as an entry"),
        ("</relevant_skills>", "", "not enclosed"),
    ],
)
def test_a_spoiled_rendering_is_refused(old, new, breach):
    assert any(breach in found for found in breaches(SKILLS, spoiled(old, new)))


def test_only_never_excuses_a_missing_name_and_it_must_be_obeyed():
    assert not breaches(SKILLS, spoiled("jam (/else/where.md)\n", ""), never=["j*"])
    assert breaches(SKILLS, spoiled(), never=["jam"]) == ["'jam' is listed, and must not be"]


def test_raw_markup_in_the_untouched_catalog_is_refused():
    sound = render(SKILLS, [], SkillOptions("off"))
    raw = sound._replace(system=sound.system.replace("&lt;", "<"))
    assert "markup did not stay text" in breaches(SKILLS, raw)


@pytest.mark.parametrize("mode", SKILL_MODES)
def test_the_cores_renderings_are_accepted(mode):
    assert not breaches(SKILLS, render(SKILLS, ["brew green tea"], SkillOptions(mode)))
