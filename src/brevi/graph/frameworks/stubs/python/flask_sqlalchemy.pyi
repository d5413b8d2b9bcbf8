import sqlalchemy
from sqlalchemy import Select
from sqlalchemy.orm import Query, _Page, scoped_session

class _Model:
    query: Query[Self]

class SQLAlchemy:
    Model = _Model
    select = sqlalchemy.select
    session: scoped_session
    def first_or_404[T](self, statement: Select[T], **named) -> T: ...
    def get_or_404[T](self, entity: type[T], *given, **named) -> T: ...
    def one_or_404[T](self, statement: Select[T], **named) -> T: ...
    def paginate[T](self, statement: Select[T], **named) -> _Page[T]: ...
