"""Python's frameworks as the commands show them. `cases/python/` checks each rule."""

import random

import pytest

import cases
from brevi.graph import frameworks, languages

LIBRARY = {
    "app.py": """\
from django import template
from django.db import models
from django.shortcuts import render
from django.urls import path

class Shelf(models.Model):
    name = models.CharField()

class Book(models.Model):
    shelf = models.ForeignKey(Shelf, models.CASCADE)

def show(request):
    book = Book.objects.get(shelf__name="shelf", shelf_id=1)
    print(book.shelf_id)
    return render(request, "book.html", {"book": book})

urlpatterns = [path("book", show)]
register = template.Library()

@register.filter
def shout(text): ...
""",
    "templates/book.html": "{{ book.shelf.name|shout }}\n",
    "test_other.py": "def test_other():\n    assert 1\n",
}


@pytest.fixture
def library(project):
    return project.write(LIBRARY)


def test_a_field_is_renamed_in_lookups_keys_and_templates(library):
    patch = library.brevi("rename", "Book.shelf", "rack").out
    assert [line[1:].strip() for line in patch.splitlines() if line[:2] in ("+ ", "+{")] == [
        "rack = models.ForeignKey(Shelf, models.CASCADE)",
        'book = Book.objects.get(rack__name="shelf", rack_id=1)',
        "print(book.rack_id)",
        "{{ book.rack.name|shout }}",
    ]


def test_a_filter_is_reached_from_the_route_whose_template_uses_it(library):
    assert "* /book" in library.brevi("impact", "shout", "--depth", "1").out


def test_a_changed_template_still_selects_every_test(library):
    assert library.brevi("affected", "templates/book.html").out == "test_other.py\n"


def test_templates_are_not_python_in_a_project_without_it(project):
    project.write({"main.rs": "fn main() {}\n", "templates/a.html": "{% if a.b %}{% endif %}\n"})
    assert "1 file (1 rust)" in project.brevi("status").out


@pytest.mark.parametrize("seed", range(20))
def test_any_template_gives_valid_code(seed):
    pieces = "{{ }} {% %} {# #} for in endfor with as set macro include url url_for( a b.c 0 class"
    pieces = [*pieces.split(), *"|.=,()'\" \né", "'x.html'", "{% for a in b %}", "{% with "]
    chosen = random.Random(seed).choices(pieces, k=600)
    source = "{% load a %}" + "".join(each + " " * (len(each) % 2) for each in chosen)
    assert languages.extract("templates/a.html", source.encode()).problems == []


ARGUMENTS = (
    *("", "x", "A", "'a'", "''", "'/a'", "'a.b'", "'.'", "f'{x}'", "None", "[]", "{}", "(x, 'a')"),
    *("*x", "**x", "x.y()", "x.urls", "include()", "A.as_view(x)", "lambda: 0", "name='a'", "to=x"),
)
PLACES = (
    "{}\n",
    "class A(B):\n    a = {}\n",
    "@{}\ndef f(request): ...\n",
    "class A(B):\n    @{}\n    def f(self): ...\n",
)


@pytest.mark.parametrize("seed", range(4))
def test_no_handler_fails_on_odd_arguments(seed):
    chance, lines = (
        random.Random(seed),
        ["import django.x as x, fastapi, flask_restx, rest_framework\n"],
    )
    for framework in frameworks.of("python"):
        for name in " ".join([*framework.calls, *framework.decorators]).replace("*", "").split():
            for place in PLACES:
                given = ", ".join(filter(None, chance.sample(ARGUMENTS, chance.randrange(4))))
                holder = chance.choice(["", "x.", "fastapi.", "rest_framework.", "register."])
                lines.append(place.format(f"{holder}{name}({given})"))
        for name in " ".join(framework.declarations).replace("*", "").replace("[A-Z]", "A").split():
            value = chance.choice(
                [each for each in ARGUMENTS[1:] if "=" not in each and each[0] != "*"]
            )
            lines += [
                f"{name} = {value}\n",
                f"class A(B):\n    {name} = {value}\n",
                f"def {name}(): ...\n",
            ]
    assert list(cases.answers({"settings.py": "".join(lines)}))
