package org.koin.core.component

fun <T> inject(vararg others: Any, parameters: () -> Any = {}): Lazy<T>
