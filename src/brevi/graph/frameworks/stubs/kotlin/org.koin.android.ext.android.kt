package org.koin.android.ext.android

fun <T> inject(vararg others: Any, parameters: () -> Any = {}): Lazy<T>
