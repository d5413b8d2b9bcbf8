package org.springframework.beans.factory;

interface ObjectFactory<T> { T getObject(); }
interface ObjectProvider<T> extends ObjectFactory<T>, Iterable<T> { T getIfAvailable(); T getIfUnique(); }
