"""`brevi affected` leaves out the tests that cannot run a change, and keeps those that may.

In each project the text OLD changes. Exactly the test files with `hit` in their names are selected.
"""

import pytest


def calling(header, **bodies):
    return {f"test_{name}.py": f"{header}\ndef test_it():\n    {x}\n" for name, x in bodies.items()}


def requesting(**bodies):
    header = "from django.test import TestCase\nclass T(TestCase):\n    def test_it(self):\n"
    return {f"shop/tests/test_{name}.py": f"{header}        {x}\n" for name, x in bodies.items()}


CART = "class Cart:\n    def add(self):\n        OLD\n    def size(self): ...\n"
USED = f"{CART}def fill(x):\n    x.add()\n"
SITE = {
    "site/settings.py": "INSTALLED_APPS = ['shop']\nROOT_URLCONF = 'site.urls'\n",
    "site/urls.py": "from django.urls import path\nfrom shop import views\nurlpatterns = [\n"
    "    path('pay/', views.pay, name='pay'),\n    path('home/', views.home),\n]\n",
    "shop/__init__.py": "",
    "shop/apps.py": "",
    "shop/views.py": "def pay(request):\n    OLD\ndef home(request): ...\n",
} | requesting(home="self.client.get('/home/')", idle="pass")
IDLE_SITE = SITE | {"shop/views.py": "def pay(request): ...\ndef home(request): ...\n"}
PAY = requesting(hit="self.client.get('/pay/')")
WRAPS = (
    "from functools import wraps\ndef guard(f):\n    @wraps(f)\n    def wrapper(*a):\n"
    "        %s\n        return f(*a)\n    return wrapper\n"
)
GUARDED = "from shop.auth import guard\n@guard\ndef pay(request):\n    %s\ndef home(request): ...\n"
JS_CART = "export class Cart {\n  add() {\n    OLD\n  }\n  size() {}\n}\n"


def in_js(**bodies):
    header = "import { Cart } from './cart.js'\n"
    return {f"{name}.test.js": f"{header}it('is', () => {x})\n" for name, x in bodies.items()}


CASES = {
    "a method, by its name and an instance": {"cart.py": USED}
    | calling(
        "from cart import Cart, fill",
        hit="fill(Cart())",
        hit_string="getattr(Cart(), 'add')()",
        other_method="Cart().size()",
        no_instance="fill(set())",
    ),
    "a method whose name is built": {"cart.py": USED.replace("add", "on_add")}
    | calling("from cart import Cart", hit="far(Cart(), f'on_{EVENT}')", idle="Cart()"),
    "a method that its class looks up": {
        "cart.py": USED.replace("size(self): ...", "go(self, n):\n        getattr(self, n)()")
    }
    | calling("from cart import Cart", hit="Cart().go(NAME)", idle="Cart()"),
    "a method that a library's base may call": {
        "cart.py": "import far\n" + USED.replace("Cart", "Cart(far.View)")
    }
    | calling("from cart import Cart", hit="Cart()", idle="pass"),
    "a method of a class that a library is handed": {
        "cart.py": USED,
        "app.py": "import far\nfrom cart import Cart\ndef start():\n    far.run(Cart)\n",
    }
    | calling("import app", hit="app.start()", idle="pass"),
    "a method that a template calls": {"cart.py": USED, "page.html": "{{ cart.add() }}"}
    | calling(
        "from cart import Cart",
        hit="render('page.html', Cart())",
        hit_inline="render('{{ c.add }}', Cart())",
        idle="render('other', Cart())",
    ),
    "a metaclass, when a subclass is defined": {
        "meta.py": "class M(type):\n    def __init__(cls, *a):\n        OLD\n",
        "base.py": "from meta import M\nclass Base(metaclass=M): ...\n",
    }
    | calling("import base", hit="pass")
    | calling("", idle="pass"),
    "a method in JavaScript": {"cart.js": JS_CART}
    | in_js(hit="new Cart().add()", hit_key="new Cart()[NAME]()", idle="new Cart().size()"),
    "one of a module's exports": {
        "tax.js": "function rate() {\n  OLD\n}\nfunction idle() {}\n"
        "module.exports = {\n  rate,\n  idle,\n}\n",
        "hit.test.js": "const { rate } = require('./tax')\nit('is', () => rate())\n",
        "hit_any.test.js": "const tax = require('./tax')\nit('is', () => tax[NAME]())\n",
        "idle.test.js": "const tax = require('./tax')\nit('is', () => tax.idle())\n",
    },
    "a handler, by its requests": SITE
    | PAY
    | requesting(
        hit_unknown="self.client.get(far())",
        hit_helper="far(self, '/pay/')",
        hit_computed="getattr(self.client, far())(far())",
    ),
    "a handler behind a redirect that is followed": SITE
    | {
        "shop/views.py": "from django.shortcuts import redirect\ndef pay(request):\n    OLD\n"
        "def home(request):\n    return redirect('pay')\n"
    }
    | requesting(hit="self.client.get('/home/', follow=True)"),
    "a handler behind a redirect to anywhere": SITE
    | {
        "shop/views.py": "from django.shortcuts import redirect\ndef pay(request):\n    OLD\n"
        "def home(request):\n    return redirect(request.GET['next'])\n"
    }
    | requesting(hit="self.assertRedirects(self.client.get('/home/'), far())"),
    "a decorated handler": SITE
    | PAY
    | {"shop/auth.py": WRAPS % "0", "shop/views.py": GUARDED % "OLD"},
    "a decorator's wrapper": SITE
    | PAY
    | {"shop/auth.py": WRAPS % "OLD", "shop/views.py": GUARDED % "0"},
    "a decorator that keeps its function": {
        "jobs.py": "ALL = []\ndef nightly(f):\n    ALL.append(f)\n    return f\n"
        "@nightly\ndef a():\n    OLD\ndef b():\n    a()\n"
    }
    | calling("import jobs", hit="far(jobs.ALL)")
    | calling("", idle="pass"),
    "a management command": IDLE_SITE
    | {
        "shop/management/commands/sweep.py": "from django.core.management import BaseCommand\n"
        "class Command(BaseCommand):\n    def handle(self):\n        OLD\n"
    }
    | requesting(hit="call_command('sweep')"),
    "a browser's script": IDLE_SITE
    | {
        "shop/templates/pay.html": "<script src=\"{% static 'pay.js' %}\"></script>",
        "shop/views.py": "def pay(request): ...\ndef home(request):\n    render('pay.html')\n",
        "static/pay.js": "function pay() {\n  OLD\n}\npay()\n",
    }
    | calling("import selenium", hit="pass")
    | calling("import subprocess, requests", process="subprocess.run(far())"),
    "a library, which finds only what nothing imports": {
        "tax.py": "def rate():\n    OLD\n",
        "bill.py": "from tax import rate\ndef _bill():\n    rate()\n",
        "main.py": "import bill\nif __name__ == '__main__':\n    bill._bill()\n",
    }
    | calling("import far", idle="far.go()")
    | calling("import subprocess", hit="subprocess.run(far())"),
    "a fixture of one test file": {
        "test_hit.py": "@fixture\ndef out():\n    OLD\ndef test_it(out): ...\n",
        "test_idle.py": "@fixture\ndef out(): ...\ndef test_it(out): ...\n",
    },
}


@pytest.mark.parametrize("case", CASES)
def test_a_change_selects_only_what_may_run_it(project, case):
    files = CASES[case]
    project.write(files).commit()
    project.write({path: text.replace("OLD", "NEW") for path, text in files.items()})
    selected = sorted(test.file for test in project.graph.affected().tests)
    assert selected == sorted(path for path in files if "hit" in path)


def test_a_test_that_is_named_after_the_change_goes_before_other_guesses(project):
    project.write({"cart.py": USED} | calling("import cart", a="x(cart.Cart()).add()"))
    project.write(calling("import cart", cart="cart.fill(cart.Cart)"))
    project.commit().write({"cart.py": USED.replace("OLD", "NEW")})
    assert [test.file for test in project.graph.affected().tests] == ["test_cart.py", "test_a.py"]
