package androidx.compose.runtime.saveable

fun <T> rememberSaveable(vararg others: Any, init: () -> T): T
