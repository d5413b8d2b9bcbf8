<?php
// A service that is asked for by its class is of that class.

namespace Symfony\Component\DependencyInjection;

interface ContainerInterface extends \Psr\Container\ContainerInterface {}

namespace Symfony\Bundle\FrameworkBundle\Test;

/** @method static \Psr\Container\ContainerInterface getContainer() */
class KernelTestCase extends \PHPUnit\Framework\TestCase {}

class WebTestCase extends KernelTestCase {}
