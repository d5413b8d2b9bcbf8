# Also stands for `typing_extensions` and `collections.abc`.

from builtins import AbstractSet, Awaitable, Collection, ContextManager, Generator, Iterable
from builtins import Iterator, Mapping, MutableSequence, Sequence, TypeGuard
from collections import Counter, OrderedDict, defaultdict as DefaultDict, deque as Deque

class Generic: ...
class Protocol: ...
class NamedTuple: ...
class TypedDict(Mapping[str, Any]): ...
class Coroutine[Y, S, T](Awaitable[T]): ...

Any = ...
List = list
Dict = dict
Set = MutableSet = KeysView = AbstractSet
FrozenSet = frozenset
MutableMapping = Mapping
ValuesView = Reversible = Collection
AsyncIterable = Iterable
AsyncIterator = Iterator
AsyncGenerator = Generator
AsyncContextManager = ContextManager
TypeIs = TypeGuard

def final[T](decorated: T) -> T: ...
def override[T](decorated: T) -> T: ...
