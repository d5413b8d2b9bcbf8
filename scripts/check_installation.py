"""Check that the installed `brevi` works, by asking it for a caller in four languages.

Each call goes through a standard container, so it resolves only if the package includes its stubs.
The script also checks the other packaged data: the page of `view`, and the agents' plugins.
"""

import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PROJECT = {
    "cart.py": """class Cart:
    def add(self): ...
def fill(carts: list[Cart]): carts.pop().add()
""",
    "cart.ts": """export class Cart {
  add() {} }
export function fill(carts: Map<string, Cart>) { carts.get("a")!.add() }
""",
    "cart.go": """package shop
func (c *Cart) Add() {}
func fill(carts []*Cart) { carts[0].Add() }
type Cart struct{}
""",
    "Cart.java": """class Cart {
  void add() {}
  static void fill(java.util.List<Cart> carts) { carts.get(0).add(); }
}
""",
}

program = Path(sysconfig.get_path("scripts"), "brevi")
with tempfile.TemporaryDirectory() as folder:
    for name, text in {**PROJECT, "brevi.toml": ""}.items():
        Path(folder, name).write_text(text)
    for name in PROJECT:
        output = subprocess.check_output([program, "-C", folder, "callers", f"{name}:2", "--json"])
        found = [(call["file"], call["line"]) for call in json.loads(output)["calls"]]
        if found != [(name, 3)]:
            sys.exit(f"{name}: expected one caller, on line 3, but got {found}")
    if b"layOut" not in subprocess.check_output([program, "-C", folder, "view", "-o", "-"]):
        sys.exit("the page of `view` lacks its scripts")
    for agent in ("pi", "opencode"):
        plan = [str(program), "-C", folder, "install", agent, "--project", "--dry-run"]
        subprocess.run(plan, check=True, capture_output=True)
sys.stdout.write(f"{program} answers in {len(PROJECT)} languages\n")
