<?php
// A service that is asked for by its class is of that class.

namespace Psr\Container;

interface ContainerInterface
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return T
     */
    function get($class) {}
}
