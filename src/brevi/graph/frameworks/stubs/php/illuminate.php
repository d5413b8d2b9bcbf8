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
 * @method static Builder<static> query()
 * @method Builder<static> newEloquentBuilder()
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
 * @property T $__model
 * @method T find()
 * @method T findOrFail()
 * @method T findOrNew()
 * @method T first()
 * @method T firstOrFail()
 * @method T firstWhere()
 * @method T firstOrCreate()
 * @method T firstOrNew()
 * @method T updateOrCreate()
 * @method T create()
 * @method T forceCreate()
 * @method T make()
 * @method T sole()
 * @method Collection<int, T> get()
 * @method Collection<int, T> findMany()
 * @method Collection<int, T> cursor()
 * @method Collection<int, T> lazy()
 * @method Collection<int, T> paginate()
 * @method Collection<int, T> simplePaginate()
 * @method Collection<int, T> cursorPaginate()
 * @method $this where()
 * @method $this whereIn()
 * @method $this whereNot()
 * @method $this whereNotIn()
 * @method $this whereNull()
 * @method $this whereNotNull()
 * @method $this whereHas()
 * @method $this whereDoesntHave()
 * @method $this whereBelongsTo()
 * @method $this whereBetween()
 * @method $this whereColumn()
 * @method $this whereDate()
 * @method $this whereExists()
 * @method $this whereKey()
 * @method $this whereRaw()
 * @method $this whereRelation()
 * @method $this orWhere()
 * @method $this orWhereIn()
 * @method $this orWhereNull()
 * @method $this orWhereHas()
 * @method $this has()
 * @method $this doesntHave()
 * @method $this with()
 * @method $this withCount()
 * @method $this withPivot()
 * @method $this withTimestamps()
 * @method $this withTrashed()
 * @method $this onlyTrashed()
 * @method $this withoutGlobalScopes()
 * @method $this scopes()
 * @method $this orderBy()
 * @method $this orderByDesc()
 * @method $this orderByRaw()
 * @method $this inRandomOrder()
 * @method $this latest()
 * @method $this oldest()
 * @method $this select()
 * @method $this addSelect()
 * @method $this selectRaw()
 * @method $this distinct()
 * @method $this groupBy()
 * @method $this having()
 * @method $this limit()
 * @method $this take()
 * @method $this skip()
 * @method $this offset()
 * @method $this join()
 * @method $this leftJoin()
 * @method $this lockForUpdate()
 * @method $this clone()
 * @method $this when()
 * @method $this unless()
 * @method $this tap()
 */
class Builder {}

namespace Illuminate\Database\Eloquent\Relations;

/**
 * @template T
 * @extends \Illuminate\Database\Eloquent\Builder<T>
 */
class Relation extends \Illuminate\Database\Eloquent\Builder {}

class Pivot extends \Illuminate\Database\Eloquent\Model {}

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
