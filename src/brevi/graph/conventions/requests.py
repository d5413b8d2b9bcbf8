"""How tests send requests. A `*_MARK` is a regular expression; the other strings are globs."""

from __future__ import annotations

from typing import Final

BROWSERS: Final = (
    "*[pP]laywright* *[sS]elenium* *puppeteer* capybara* cypress* *webdriver* @wdio/* testcafe"
    " nightwatch splinter* pyppeteer* *selenide* *chromedp* Laravel/Dusk/* */Panther/*"
)
"""The libraries that drive a browser, which runs a page's scripts and may ask any server."""

BROWSER_FIXTURES: Final = "page browser* context selenium driver"

CLIENTS: Final = (
    "requests requests/* httpx httpx/* aiohttp aiohttp/* urllib3* websocket* grpc* axios got ky"
    " node-fetch undici superagent supertest ws socket.io-client"
)
"""The libraries that may ask a server which something else started."""

TEST_CLIENTS: Final = (
    "flask flask/* werkzeug/* fastapi fastapi/* starlette/* httpx httpx/* supertest hono hono/*"
)
"""The libraries that run an application only by requests, which the graph records."""

SERVER_MARK: Final = r"//(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):[\d{$%\"']"
"""Test code in any language that has this may reach a server that something else started."""

WEB_SERVER_MARK: Final = rf"(http|ws)s?:{SERVER_MARK}"
"""So may source code that has this, such as the project's own client."""

SENDING_MARK: Final = (
    r"(?:[cC]lient|[aA]pp|agent|api|[sS]erver)\w*\)?\s*\.\s*"
    r"(?:get|post|put|patch|delete|head|options|open|request|inject|generic|fetch)\("
    r"|getattr\([\w.]*client\b|url_map\b|urlpatterns\b(?! =)|get_resolver\(|start_response\b"
)
"""Test code that may send a request, or list the routes."""

SERVING_MARK: Final = r"[sS]erve|listen\b|uvicorn|Transport|[cC]lient\(|fetch\b|supertest"
"""Test code that may let the source's own client reach the application."""

REDIRECT_MARK: Final = r"(?i)redirect|location"
UNNAMED_REDIRECT_MARK: Final = r"""[rR]edirect(?:Response)?\((?!\s*f?["'`]https?:)"""
FOLLOWING_MARK: Final = (
    r"follow\w*\s*[=:](?! ?[fF]alse)|\.redirects\(|TestClient|fetch\("
    r"""|assertRedirects\((?!\s*\w+,\s*["']/[\w/.-]*(\?[^"'\s]*)?["']\s*[,)])"""
)
"""Code that may answer with a redirect, and test code that may then request an unnamed target."""
