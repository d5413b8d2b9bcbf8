from pydantic import BaseModel
from sqlalchemy import ScalarResult, Select, orm, select

class SQLModel(BaseModel):
    def sqlmodel_update(self, *given, **named) -> Self: ...

class Session(orm.Session):
    def exec[T](self, statement: Select[T], **named) -> ScalarResult[T]: ...
