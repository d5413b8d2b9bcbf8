from sqlalchemy import ScalarResult, Select
from sqlalchemy.ext import asyncio

class AsyncSession(asyncio.AsyncSession):
    async def exec[T](self, statement: Select[T], **named) -> ScalarResult[T]: ...
