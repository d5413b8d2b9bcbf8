package java.util.random;

interface RandomGenerator {}
