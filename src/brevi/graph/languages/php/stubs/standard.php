<?php
// The parts of PHP's library that hand back what they were given.

/**
 * @template K
 * @template V
 */
interface Traversable {}

/**
 * @template K
 * @template V
 * @extends Traversable<K, V>
 */
interface Iterator extends Traversable
{
    /** @return V */
    function current();
    /** @return K */
    function key();
    function next();
    function rewind();
    function valid();
}

/**
 * @template K
 * @template V
 * @extends Traversable<K, V>
 */
interface IteratorAggregate extends Traversable
{
    /** @return Iterator<K, V> */
    function getIterator();
}

/**
 * @template K
 * @template V
 */
interface ArrayAccess
{
    /** @return V */
    function offsetGet($offset);
    function offsetSet($offset, $value);
    function offsetExists($offset);
    function offsetUnset($offset);
}

interface Countable { function count(); }
interface Stringable { function __toString(); }
interface JsonSerializable { function jsonSerialize(); }

interface BackedEnum
{
    /** @return static[] */
    static function cases();
    static function from($value): static;
    static function tryFrom($value): ?static;
}

/**
 * @template V
 * @extends SplDoublyLinkedList<V>
 */
class SplQueue extends SplDoublyLinkedList
{
    /** @return V */
    function dequeue() {}
}

/**
 * @template V
 * @extends SplDoublyLinkedList<V>
 */
class SplStack extends SplDoublyLinkedList {}

/**
 * @template V
 * @implements Iterator<int, V>
 * @implements ArrayAccess<int, V>
 */
class SplDoublyLinkedList implements Iterator, ArrayAccess, Countable
{
    /** @return V */
    function pop() {}
    /** @return V */
    function shift() {}
    /** @return V */
    function top() {}
    /** @return V */
    function bottom() {}
}

/**
 * @template V
 * @implements Iterator<int, V>
 */
class SplHeap implements Iterator, Countable
{
    /** @return V */
    function extract() {}
    /** @return V */
    function top() {}
}

/**
 * @template P
 * @template V
 * @extends SplHeap<V>
 */
class SplPriorityQueue extends SplHeap {}

/**
 * @template O
 * @template V
 * @implements Iterator<int, O>
 * @implements ArrayAccess<O, V>
 */
class SplObjectStorage implements Iterator, ArrayAccess, Countable {}

/** @template T */
class WeakReference
{
    /**
     * @template O
     * @param O $object
     * @return WeakReference<O>
     */
    static function create($object) {}
    /** @return T */
    function get() {}
}

/**
 * @template V
 * @extends __Array<int, V>
 */
class __List extends __Array {}

/**
 * @template K
 * @template V
 * @implements Traversable<K, V>
 * @implements ArrayAccess<K, V>
 */
class __Array implements Traversable, ArrayAccess {}

/**
 * @template K
 * @template V
 * @implements Iterator<K, V>
 */
class Generator implements Iterator {}

/**
 * @template K
 * @template V
 * @implements Iterator<K, V>
 * @implements ArrayAccess<K, V>
 */
class ArrayIterator implements Iterator, ArrayAccess, Countable
{
    /** @param iterable<K, V> $array */
    function __construct($array = []) {}
    /** @return array<K, V> */
    function getArrayCopy() {}
}

/**
 * @template K
 * @template V
 * @implements IteratorAggregate<K, V>
 * @implements ArrayAccess<K, V>
 */
class ArrayObject implements IteratorAggregate, ArrayAccess, Countable
{
    /** @param iterable<K, V> $array */
    function __construct($array = []) {}
    /** @return array<K, V> */
    function getArrayCopy() {}
}

/**
 * @template K
 * @template V
 * @implements IteratorAggregate<K, V>
 * @implements ArrayAccess<K, V>
 */
class WeakMap implements IteratorAggregate, ArrayAccess, Countable {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function array_pop($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function array_shift($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function reset($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function end($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function current($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function next($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function prev($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function array_first($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V
 */
function array_last($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_values($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_reverse($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_slice($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_splice($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_unique($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_diff($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_diff_key($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_intersect($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function array_intersect_key($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[]
 */
function iterator_to_array($array) {}

/**
 * @template V
 * @param iterable<V> ...$arrays
 * @return V[]
 */
function array_merge(...$arrays) {}

/**
 * @template V
 * @param iterable<V> ...$arrays
 * @return V[]
 */
function array_replace(...$arrays) {}

/**
 * @template V
 * @param iterable<V> $array
 * @return V[][]
 */
function array_chunk($array) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V) $callback
 * @return V[]
 */
function array_filter($array, $callback) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V) $callback
 * @return V
 */
function array_find($array, $callback) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V) $callback
 * @return bool
 */
function array_any($array, $callback) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V) $callback
 * @return bool
 */
function array_all($array, $callback) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V) $callback
 * @return bool
 */
function array_walk($array, $callback) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V, V) $callback
 * @return bool
 */
function usort($array, $callback) {}

/**
 * @template V
 * @param iterable<V> $array
 * @param callable(V, V) $callback
 * @return bool
 */
function uasort($array, $callback) {}

/**
 * @template V
 * @template R
 * @param callable(V): R $callback
 * @param iterable<V> $array
 * @return R[]
 */
function array_map($callback, $array) {}

/**
 * @template V
 * @template R
 * @param iterable<V> $array
 * @param callable(R, V) $callback
 * @param R $initial
 * @return R
 */
function array_reduce($array, $callback, $initial) {}

/**
 * @template R
 * @param callable(): R $callback
 * @return R
 */
function call_user_func($callback) {}

/**
 * @template T
 * @param T $object
 * @return class-string<T>
 */
function get_class($object) {}

/** @template T */
class ReflectionClass
{
    /** @param class-string<T> $class */
    function __construct($class) {}
    /** @return T */
    function newInstance() {}
    /** @return T */
    function newInstanceArgs() {}
    /** @return T */
    function newInstanceWithoutConstructor() {}
}
