package androidx.activity

fun <T> viewModels(vararg others: Any, factoryProducer: () -> Any = {}): Lazy<T>
