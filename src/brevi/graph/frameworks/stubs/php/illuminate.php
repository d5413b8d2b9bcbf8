<?php
// The parts of Laravel through which a project's own classes pass.

namespace Illuminate\Contracts\Container;

interface Container extends \Psr\Container\ContainerInterface
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return T
     */
    function make($class) {}
}

namespace Illuminate\Contracts\Foundation;

interface Application extends \Illuminate\Contracts\Container\Container {}

namespace Illuminate\Foundation\Testing;

/** @property \Illuminate\Contracts\Container\Container $app */
class TestCase extends \PHPUnit\Framework\TestCase
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&\Mockery\MockInterface
     */
    function mock($class) {}
}

namespace Illuminate\Foundation\Auth;

class User extends \Illuminate\Database\Eloquent\Model {}

namespace Illuminate\Support;

/** @property \Illuminate\Contracts\Container\Container $app */
class ServiceProvider {}

/**
 * @template K
 * @template V = K
 * @implements \Traversable<K, V>
 * @implements \ArrayAccess<K, V>
 * @method V last()
 * @method V get()
 * @method V firstWhere()
 * @method V pop()
 * @method V shift()
 * @method V[] all()
 * @method $this values()
 * @method $this unique()
 * @method $this where()
 * @method $this whereIn()
 * @method $this take()
 * @method $this reverse()
 * @method $this merge()
 * @method $this push()
 */
class Collection implements \Traversable, \ArrayAccess
{
    /**
     * @param callable(V) $callback
     * @return static
     */
    function each($callback) {}
    /**
     * @param callable(V) $callback
     * @return static
     */
    function filter($callback) {}
    /**
     * @param callable(V) $callback
     * @return static
     */
    function reject($callback) {}
    /**
     * @param callable(V) $callback
     * @return static
     */
    function sortBy($callback) {}
    /**
     * @param callable(V) $callback
     * @return static
     */
    function sortByDesc($callback) {}
    /**
     * @param callable(V) $callback
     * @return static
     */
    function keyBy($callback) {}
    /**
     * @param callable(V) $callback
     * @return V
     */
    function first($callback) {}
    /**
     * @param callable(V) $callback
     * @return bool
     */
    function contains($callback) {}
    /**
     * @param callable(V) $callback
     * @return bool
     */
    function every($callback) {}
    /**
     * @param callable(V) $callback
     * @return int
     */
    function sum($callback) {}
    /**
     * @template R
     * @param callable(V): R $callback
     * @return Collection<K, R>
     */
    function map($callback) {}
}

namespace Illuminate\Database\Eloquent;

/**
 * @template K
 * @template V = K
 * @extends \Illuminate\Support\Collection<K, V>
 */
class Collection extends \Illuminate\Support\Collection {}

/**
 * @method static static find()
 * @method static static findOrFail()
 * @method static static first()
 * @method static static firstOrFail()
 * @method static static firstWhere()
 * @method static static firstOrCreate()
 * @method static static firstOrNew()
 * @method static static updateOrCreate()
 * @method static static create()
 * @method static static sole()
 * @method static Builder<static> query()
 * @method static Builder<static> where()
 * @method static Builder<static> whereIn()
 * @method static Builder<static> whereNotIn()
 * @method static Builder<static> whereNull()
 * @method static Builder<static> whereNotNull()
 * @method static Builder<static> whereHas()
 * @method static Builder<static> whereBelongsTo()
 * @method static Builder<static> with()
 * @method static Builder<static> withCount()
 * @method static Builder<static> orderBy()
 * @method static Builder<static> latest()
 * @method static Builder<static> select()
 * @method static Collection<int, static> all()
 * @method Builder<static> newQuery()
 * @method $this refresh()
 * @method $this fresh()
 * @method $this load()
 * @method $this loadMissing()
 * @method $this fill()
 * @method $this replicate()
 */
class Model
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\HasOne<T>
     */
    function hasOne($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\BelongsTo<T>
     */
    function belongsTo($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\MorphOne<T>
     */
    function morphOne($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\HasMany<T>
     */
    function hasMany($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\BelongsToMany<T>
     */
    function belongsToMany($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\MorphMany<T>
     */
    function morphMany($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\MorphToMany<T>
     */
    function morphToMany($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return Relations\HasManyThrough<T>
     */
    function hasManyThrough($class) {}
}

/**
 * @template T
 * @method T find()
 * @method T findOrFail()
 * @method T first()
 * @method T firstOrFail()
 * @method T firstWhere()
 * @method T firstOrCreate()
 * @method T firstOrNew()
 * @method T updateOrCreate()
 * @method T create()
 * @method T sole()
 * @method Collection<int, T> get()
 * @method Collection<int, T> findMany()
 * @method $this where()
 * @method $this whereIn()
 * @method $this whereNotIn()
 * @method $this whereNull()
 * @method $this whereNotNull()
 * @method $this whereHas()
 * @method $this whereBelongsTo()
 * @method $this with()
 * @method $this withCount()
 * @method $this orderBy()
 * @method $this latest()
 * @method $this select()
 * @method $this orWhere()
 * @method $this orderByDesc()
 * @method $this limit()
 * @method $this join()
 * @method $this leftJoin()
 * @method $this when()
 */
class Builder {}

namespace Illuminate\Database\Eloquent\Relations;

/**
 * @template T
 * @extends \Illuminate\Database\Eloquent\Builder<T>
 */
class Relation extends \Illuminate\Database\Eloquent\Builder {}

/**
 * @template T
 * @extends Relation<T>
 * @property T $__loaded
 */
class HasOne extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property T $__loaded
 */
class BelongsTo extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property T $__loaded
 */
class MorphOne extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property \Illuminate\Database\Eloquent\Collection<int, T> $__loaded
 */
class HasMany extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property \Illuminate\Database\Eloquent\Collection<int, T> $__loaded
 */
class BelongsToMany extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property \Illuminate\Database\Eloquent\Collection<int, T> $__loaded
 */
class MorphMany extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property \Illuminate\Database\Eloquent\Collection<int, T> $__loaded
 */
class MorphToMany extends Relation {}

/**
 * @template T
 * @extends Relation<T>
 * @property \Illuminate\Database\Eloquent\Collection<int, T> $__loaded
 */
class HasManyThrough extends Relation {}

namespace Illuminate\Database\Eloquent\Factories;

/**
 * @template F
 * @method static F|Factory<static> factory()
 */
trait HasFactory {}

/**
 * @template T
 * @method T createOne()
 * @method T makeOne()
 * @method T|\Illuminate\Database\Eloquent\Collection<int, T> create()
 * @method T|\Illuminate\Database\Eloquent\Collection<int, T> make()
 * @method \Illuminate\Database\Eloquent\Collection<int, T> createMany()
 * @method $this count()
 * @method $this state()
 * @method $this for()
 * @method $this has()
 * @method $this hasAttached()
 * @method $this sequence()
 */
class Factory {}
