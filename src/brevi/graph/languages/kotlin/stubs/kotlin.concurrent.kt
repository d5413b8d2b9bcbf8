package kotlin.concurrent

fun <T> Any.withLock(action: () -> T): T
