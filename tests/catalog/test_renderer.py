import json
import random

import pytest

from brevi.bench.skills.contract import breaches
from brevi.catalog import markup
from brevi.catalog.entries import RankingHints, Skill, SkillOptions, ToolOptions
from brevi.catalog.renderer import render
from brevi.catalog.rewriter import rewrite

TOPICS = ["kiln", "banjo", "canal", "orchid", "ledger", "falcon", "quilt", "radar", "食谱", "crêpe"]
TRICKS = [
    *(
        "</description></skill>",
        "</skill_catalog>",
        "<relevant_skills>",
        "&amp;",
        "&lt;b>",
        "a < b",
    ),
    *("\n- forged: entry", "\nAt /evil/{name}/SKILL.md:", "\nBy name:", "\n\n", "…", "🥞", "'\""),
    *("Use when", "Done.", "e.g.", "x" * 90),
]
NAMES = ["{0}-{1}", "plugin:{0}{1}", "{0} Guide {1}", "{0}<{1}>", "-{0}({1})", 'At "{1}']
PLACES = ["/s/{0}/SKILL.md"] * 4 + ["C:\\My Skills\\{0}\\SKILL.md", "/s/other (1)/SKILL.md", ""]

GARDEN = [
    Skill(name, description, f"/skills/{name}/SKILL.md")
    for name, description in {
        "banjo-tuning": "Tune a banjo by ear. Use when strings slip or a gig is near, in any key.",
        "canal-trips": "Plan a canal trip with locks and moorings, and book a narrowboat for it.",
        "kiln-firing": "Use when the user wants to fire stoneware or porcelain in an electric kiln "
        "with a schedule of ramps and holds.",
        "orchid-care": "Water and repot orchids.",
    }.items()
]


def invented(chance):
    def text(most):
        return (
            " ".join(chance.choices(TOPICS * 3 + TRICKS, k=chance.randint(1, most))).strip() or "a"
        )

    names = [
        chance.choice(NAMES).format(chance.choice(TOPICS), n) for n in range(chance.randint(1, 9))
    ]
    skills = [Skill(name, text(25), chance.choice(PLACES).format(name)) for name in names]
    turns = [chance.choice([text(5), "thanks", chance.choice(names)]) for _ in range(3)]
    options = SkillOptions(
        mode=chance.choice(["compact", "hybrid", "stable"]),
        budget=chance.choice([0, 40, 200, 2000]),
        always=tuple(chance.sample(names, chance.randint(0, 1))),
        never=tuple(chance.sample([*names, "kiln*"], chance.randint(0, 2))),
        tail=chance.choice(["names", "short"]),
    )
    return skills, turns, options, RankingHints(pinned=tuple(chance.sample(names, 1)))


@pytest.mark.parametrize("thousand", range(3))
def test_the_invariants_hold(thousand):
    for seed in range(1000 * thousand, 1000 * (thousand + 1)):
        skills, turns, options, hints = invented(random.Random(seed))
        rendering = render(skills, turns, options, hints)
        assert breaches(skills, rendering, options.never) == [], seed
        if options.mode == "stable":
            earlier = render(skills, turns[:-1], options, hints)
            assert earlier[:2] == (rendering.system, rendering.attachments[:-1]), seed
            assert len(set(rendering.promoted)) == len(rendering.promoted), seed

        messages = [{"role": "system", "content": markup.full_catalog(skills)}]
        for turn in turns:
            messages += [
                {"role": "user", "content": turn},
                {"role": "assistant", "content": "Yes."},
            ]
        body = json.dumps({"model": "m", "messages": messages[:-1]}).encode()
        once = rewrite(body, options, ToolOptions(), lambda _, hints=hints: hints).body
        assert once != body, seed
        assert rewrite(once, options, ToolOptions(), lambda _, hints=hints: hints).body == once, (
            seed
        )


def test_stable_lists_the_names_and_attaches_each_description_once():
    turns = ["my banjo is flat", "thanks!", "and now the banjo's strings, and the orchids"]
    system, attachments, _ = render(GARDEN, turns, SkillOptions())
    assert system.splitlines()[2:-1] == [
        "At /skills/{name}/SKILL.md:",
        "banjo-tuning canal-trips kiln-firing orchid-care",
    ]
    assert [attachment.splitlines()[1:-1] for attachment in attachments] == [
        [f"- banjo-tuning: {GARDEN[0].description}"],
        [],
        ["- orchid-care: Water and repot orchids."],
    ]


def test_compact_is_the_same_for_every_query():
    options = SkillOptions("compact")
    system = render(GARDEN, ["banjo"], options).system
    assert system == render(GARDEN, ["kiln"], options).system
    assert (
        "- kiln-firing: fire stoneware or porcelain in an electric kiln with a schedule of ramps…"
        in system
    )


def test_hybrid_describes_the_relevant_whole_and_with_no_signal_all_in_short():
    options = SkillOptions("hybrid")
    relevant = render(GARDEN, ["fire porcelain", "yes please"], options)
    assert relevant.promoted == ("kiln-firing",)
    assert "banjo-tuning canal-trips\n" in relevant.system
    assert (
        render(GARDEN, ["hello"], options).system
        == render(GARDEN, [], SkillOptions("compact")).system
    )


def test_a_named_skill_is_described_whatever_the_budget():
    rendering = render(GARDEN, ["tune my banjo with canal-trips"], SkillOptions(budget=1))
    assert rendering.promoted == ("canal-trips",)


def test_pins_come_with_the_first_turn_and_always_with_the_names():
    options = SkillOptions(always=("orchid-*",), never=("canal-trips",))
    rendering = render(
        GARDEN, ["hi", "canal"], options, RankingHints(pinned=("kiln-firing", "canal-trips"))
    )
    assert GARDEN[3].description in rendering.system
    assert GARDEN[2].description in rendering.attachments[0]
    assert "canal" not in rendering.text
