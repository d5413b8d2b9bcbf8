package androidx.fragment.app

fun <T> viewModels(vararg others: Any, factoryProducer: () -> Any = {}): Lazy<T>
fun <T> activityViewModels(vararg others: Any, factoryProducer: () -> Any = {}): Lazy<T>
