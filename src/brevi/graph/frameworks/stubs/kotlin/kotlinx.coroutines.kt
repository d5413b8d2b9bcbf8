package kotlinx.coroutines

import kotlin.coroutines.CoroutineContext

interface CoroutineScope {
    val coroutineContext: CoroutineContext
}
interface Job : CoroutineContext
interface CompletableJob : Job
interface Deferred<T> : Job {
    fun await(): T
}
interface CompletableDeferred<T> : Deferred<T>
object GlobalScope : CoroutineScope

fun Job(parent: Any = 0): CompletableJob
fun SupervisorJob(parent: Any = 0): CompletableJob
fun CoroutineScope(context: Any): CoroutineScope
fun <T> CompletableDeferred(parent: Any = 0): CompletableDeferred<T>
fun CoroutineScope.launch(context: Any = 0, start: Any = 0, block: CoroutineScope.() -> Unit): Job
fun <T> CoroutineScope.async(context: Any = 0, start: Any = 0, block: CoroutineScope.() -> T): Deferred<T>
fun <T> Iterable<Deferred<T>>.awaitAll(): List<T>
fun <T> runBlocking(context: Any = 0, block: CoroutineScope.() -> T): T
fun <T> withContext(context: Any, block: CoroutineScope.() -> T): T
fun <T> withTimeout(time: Any, block: CoroutineScope.() -> T): T
fun <T> withTimeoutOrNull(time: Any, block: CoroutineScope.() -> T): T
fun <T> coroutineScope(block: CoroutineScope.() -> T): T
fun <T> supervisorScope(block: CoroutineScope.() -> T): T
fun <T> suspendCancellableCoroutine(block: (kotlinx.coroutines.CancellableContinuation<T>) -> Unit): T
