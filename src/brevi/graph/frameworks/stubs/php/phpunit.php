<?php
// A double has the methods of the class that it stands for.

namespace PHPUnit\Framework;

class TestCase
{
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&MockObject\MockObject
     */
    function createMock($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&MockObject\MockObject
     */
    function createStub($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&MockObject\MockObject
     */
    function createPartialMock($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&MockObject\MockObject
     */
    function createConfiguredMock($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return T&MockObject\MockObject
     */
    function getMockForAbstractClass($class) {}
    /**
     * @template T
     * @param class-string<T> $class
     * @return MockObject\MockBuilder<T>
     */
    function getMockBuilder($class) {}
}

namespace PHPUnit\Framework\MockObject;

/**
 * @template T
 * @method $this onlyMethods()
 * @method $this addMethods()
 * @method $this setMethods()
 * @method $this setConstructorArgs()
 * @method $this disableOriginalConstructor()
 * @method $this disableOriginalClone()
 * @method T&MockObject getMock()
 * @method T&MockObject getMockForAbstractClass()
 */
class MockBuilder {}
