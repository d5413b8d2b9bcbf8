<?php
// Where entities come from.

namespace Doctrine\ORM;

interface EntityManagerInterface
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return T
     */
    function find($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return T
     */
    function getReference($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return EntityRepository<T>
     */
    function getRepository($class) {}
}

class EntityManager implements EntityManagerInterface {}

/**
 * @template T
 * @method T find()
 * @method T findOneBy()
 * @method T[] findAll()
 * @method T[] findBy()
 */
class EntityRepository {}

namespace Doctrine\Bundle\DoctrineBundle\Repository;

/**
 * @template T
 * @extends \Doctrine\ORM\EntityRepository<T>
 */
class ServiceEntityRepository extends \Doctrine\ORM\EntityRepository {}

namespace Doctrine\Common\Collections;

/**
 * @template K
 * @template V = K
 * @extends \Traversable<K, V>
 * @extends \ArrayAccess<K, V>
 * @method V first()
 * @method V last()
 * @method V get()
 * @method V[] toArray()
 * @method V[] getValues()
 */
interface Collection extends \Traversable, \ArrayAccess
{
    /**
     * @param callable(V) $callback
     * @return static
     */
    function filter($callback) {}
    /**
     * @template R
     * @param callable(V): R $callback
     * @return Collection<K, R>
     */
    function map($callback) {}
}
