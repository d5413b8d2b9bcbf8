"""The model that every web framework shares: routers, routes, and the requests that reach them.

    users = APIRouter(prefix="/users")          a *router*
    app.include_router(users, prefix=API)       a *mount*, of one router in another
    @users.get("/{id}")                         a *route*, with its *handler*
    def read(id): ...
    client.get(f"/api/users/{ann}")             a *request*

Each of these lines is a *statement*, whose parts are *terms* (`terms.py`). They take three steps:

1. A framework's module records the statement in the file's facts (`languages/routing.py`).
2. The resolver replaces the names in its terms, such as `API` (`resolve/terms.py`).
3. When a sync ends, `linking.py` joins the statements of all files. Here that gives the symbol
   `GET /api/users/{id}`, with an edge to `read` and an edge from the test. `statements.py` finds
   those that take effect, `routers.py` follows the mounts, and `matching.py` compares the URLs.
"""
