<?php
// Laravel's and Mockery's global names.

/**
 * @template T
 * @param class-string<T> $abstract
 * @return T
 */
function app($abstract = \Illuminate\Contracts\Container\Container::class) {}

/**
 * @template T
 * @param class-string<T> $name
 * @return T
 */
function resolve($name) {}

/**
 * @template V
 * @param iterable<V> $value
 * @return \Illuminate\Support\Collection<int, V>
 */
function collect($value) {}

/**
 * @template T
 * @param T $value
 * @param callable(T) $callback
 * @return T
 */
function tap($value, $callback) {}

/** @return \Illuminate\Contracts\Auth\Guard */
function auth() {}

/** @return \Illuminate\Http\Request */
function request() {}

class Mockery
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&\Mockery\MockInterface
     */
    static function mock($class) {}
}
