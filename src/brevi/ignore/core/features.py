"""The features that Brevi detects, and the paths that show each one."""

from __future__ import annotations

from typing import Final, NamedTuple


class Feature(NamedTuple):
    manifests: tuple[str, ...]
    """Globs that mark a project's folder, relative to that folder."""
    signals: tuple[str, ...]
    """Globs of names that show the feature, but not where a project is."""
    templates: tuple[str, ...]
    """The names of its templates in github/gitignore."""
    fallbacks: tuple[str, ...]
    """Globs that stand in for manifests, if there are signals and no manifest."""


def _feature(
    manifests: str, signals: str = "", templates: str = "", fallbacks: str = ""
) -> Feature:
    return Feature(*(tuple(words.split()) for words in (manifests, signals, templates, fallbacks)))


FEATURES: Final = {
    "python": _feature(
        "pyproject.toml setup.py setup.cfg Pipfile manage.py tox.ini",
        "*.py *.ipynb requirements.txt .venv venv __pycache__",
        "Python",
        fallbacks="requirements.txt environment.yml",
    ),
    "buildout": _feature("buildout.cfg"),
    "django": _feature("manage.py"),
    "mkdocs": _feature("mkdocs.yml mkdocs.yaml"),
    "sphinx": _feature("docs/conf.py doc/conf.py docs/source/conf.py"),
    "jupyter": _feature("", "*.ipynb", "community/Python/JupyterNotebooks"),
    "ml": _feature(
        "dvc.yaml MLproject",
        "*.pt *.ckpt *.onnx *.gguf *.safetensors train.py train_*.py trainer.py mlruns",
    ),
    "node": _feature("package.json", "node_modules", "Node"),
    "nextjs": _feature("next.config.*", "", "Nextjs"),
    "vite": _feature("vite.config.*"),
    "nuxt": _feature("nuxt.config.*"),
    "svelte": _feature("svelte.config.*"),
    "astro": _feature("astro.config.*"),
    "angular": _feature("angular.json", "", "Angular"),
    "turborepo": _feature("turbo.json nx.json"),
    "playwright": _feature("playwright.config.*"),
    "go": _feature("go.mod", "*.go", "Go"),
    "rust": _feature("Cargo.toml", "", "Rust"),
    "java": _feature("pom.xml build.gradle build.gradle.kts build.xml", "*.java *.kt", "Java"),
    "maven": _feature("pom.xml", "", "Maven"),
    "gradle": _feature(
        "build.gradle build.gradle.kts settings.gradle settings.gradle.kts", "", "Gradle"
    ),
    "android": _feature("src/main/AndroidManifest.xml", "AndroidManifest.xml", "Android"),
    "scala": _feature("build.sbt", "", "Scala SBT"),
    "dotnet": _feature("*.csproj *.fsproj *.vbproj *.sln *.slnx", "", "VisualStudio"),
    "ruby": _feature("Gemfile *.gemspec", "", "Ruby"),
    "rails": _feature("config/application.rb bin/rails", "", "Rails"),
    "yard": _feature(".yardopts"),
    "jekyll": _feature("_config.yml", "", "Jekyll"),
    "hugo": _feature("hugo.toml hugo.yaml archetypes/default.md", "", "community/Golang/Hugo"),
    "php": _feature("composer.json", "*.php", "Composer"),
    "phpunit": _feature("phpunit.xml.dist phpunit.dist.xml"),
    "laravel": _feature("artisan", "", "Laravel"),
    "symfony": _feature("symfony.lock config/bundles.php", "", "Symfony"),
    "swift": _feature("Package.swift", "*.swift", "Swift"),
    "xcode": _feature("*.xcodeproj *.xcworkspace Podfile", "", "Global/Xcode"),
    "c": _feature("meson.build configure.ac CMakeLists.txt", "*.c *.cc *.cpp *.cxx", "C C++"),
    "cmake": _feature("CMakeLists.txt", "", "CMake"),
    "autotools": _feature("configure.ac configure.in", "", "Autotools"),
    "automake": _feature("Makefile.am"),
    "dart": _feature("pubspec.yaml", "", "Dart"),
    "flutter": _feature("ios/Runner ios/Flutter lib/main.dart", "", "Flutter"),
    "elixir": _feature("mix.exs", "", "Elixir"),
    "haskell": _feature("*.cabal stack.yaml package.yaml cabal.project", "", "Haskell"),
    "r": _feature("DESCRIPTION *.Rproj renv.lock", "*.R *.Rmd", "R"),
    "pkgdown": _feature("_pkgdown.yml"),
    "latex": _feature("latexmkrc .latexmkrc", "*.tex *.dtx", "TeX", fallbacks="main.tex *.bib"),
    "terraform": _feature("*.tf terragrunt.hcl", "", "Terraform"),
    "docker": _feature("Dockerfile compose.yaml compose.yml docker-compose.y*ml"),
    "nix": _feature("flake.nix default.nix", "", "Nix"),
    "snap": _feature("snapcraft.yaml", "", "community/Linux/Snap"),
    "unity": _feature("ProjectSettings/ProjectVersion.txt ProjectSettings/*.asset", "", "Unity"),
    "godot": _feature("project.godot", "", "Godot"),
}

ALWAYS_TEMPLATES: Final = {
    "system": ("Global/macOS", "Global/Windows", "Global/Linux"),
    "editor": ("Global/VisualStudioCode", "Global/JetBrains", "Global/Vim", "Global/Emacs"),
}

THIRD_PARTY_FOLDERS: Final = frozenset(
    (
        *("node_modules", "vendor", "third_party", "Pods", "deps", "site-packages"),
        *(".venv", "venv", ".tox", ".nox", "__pycache__", ".git", ".terraform", ".dart_tool"),
        *("target", "dist", "_build", ".build", ".next", ".nuxt", ".gradle", ".stack-work"),
        *("testdata", "fixtures", "__fixtures__", "PackageCache"),
    )
)
"""Detection skips these folders. They hold other projects, or build copies of this one."""
