import pytest

from brevi.graph.frameworks.inflection import class_name, plural, singular

# Active Support 6.1 gives the same pairs.
PAIRS = "story:stories status:statuses address:addresses key:keys box:boxes news:news"
PAIRS += " shelf:shelves admin_person:admin_people response:responses alias:aliases"


@pytest.mark.parametrize(("one", "many"), [pair.split(":") for pair in PAIRS.split()])
def test_a_word_is_inflected_as_rails_does(one, many):
    assert (singular(many), singular(one), plural(one), plural(many)) == (one, one, many, many)


def test_a_path_becomes_a_nested_class_name():
    assert class_name("admin/line_items_controller") == "Admin::LineItemsController"
