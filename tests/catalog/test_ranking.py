import pytest

from brevi.catalog.entries import RankingHints, Skill
from brevi.catalog.ranking import named_in, search

SKILLS = [
    Skill(*pair)
    for pair in {
        "cluster-ops": "Deploy services to Kubernetes and watch their rollout.",
        "pdf": "Merge, split and redact documents.",
        "grid": "Edit Excel spreadsheets with parseWorkbookRange.",
        "recipes": "查找菜谱并换算食材用量",
        "trains": "新幹線のチケットを予約する",
        "forge": "Open pull requests on GitHub.",
        "patisserie": "Bake crêpes and éclairs.",
        "help": "Explain the agent's commands.",
        "watcher": "Follow the rollout of services.",
    }.items()
]


def names(query, **hints):
    return [skill.name for skill in search(SKILLS, query, RankingHints(**hints))]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("redacting and merging", "pdf"),
        ("the workbook range is wrong", "grid"),
        ("fix totals.xlsx", "grid"),
        ("kuberntes is down", "cluster-ops"),
        ("kubrenetes is down", "cluster-ops"),
        ("my spredsheet", "grid"),
        ("the rolouts", "watcher"),
        ("push it to git hub", "forge"),
        ("帮我找一个菜谱", "recipes"),
        ("チケットが欲しい", "trains"),
        ("ＣＲＥＰＥＳ", "patisserie"),  # noqa: RUF001
        ("deploy services to Kubernetes and watch the rollout, with /pdf", "pdf"),
    ],
)
def test_the_best_skill(query, best):
    assert names(query)[0] == best


@pytest.mark.parametrize(
    "query", ["", "help!", "Thanks, that works.", "How are you today?", "zzqx"]
)
def test_chatter_has_no_signal(query):
    assert names(query) == []


def test_a_plain_word_names_a_skill_only_with_a_sign():
    text = "Open /pdf/a.txt in the grid, use the forge skill, then cluster-ops. $trains too."
    assert [skill.name for skill in named_in(SKILLS, text)] == ["cluster-ops", "trains", "forge"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Use skill help.", "help"),
        ('Skill: "c"', "c"),
        ("the `c++` skill", "c++"),
        ("/c#", "c#"),
        ("请使用git-log技能", "git-log"),
        ("/helpを使って", "help"),
    ],
)
def test_the_ways_to_name_a_skill(text, name):
    skills = [Skill(each, "") for each in ("c", "c++", "c#", "git-log", "help")]
    assert named_in(skills, text) == [Skill(name, "")]


def test_a_profile_adds_words():
    assert names("helm chart") == []
    assert names("helm chart", profiles={SKILLS[0]: ("install a helm chart",)})[0] == "cluster-ops"


def test_meaning_finds_what_shares_no_word():
    def similarity(query, texts):
        return [0.6 if "Bake" in text else 0.05 for text in texts]

    assert names("dessert", similarity=similarity) == ["patisserie"]
    assert names("ok, thanks", similarity=similarity) == []
