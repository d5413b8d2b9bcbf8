package kotlinx.coroutines.sync

fun <T> Any.withLock(owner: Any = 0, action: () -> T): T
fun <T> Any.withPermit(action: () -> T): T
