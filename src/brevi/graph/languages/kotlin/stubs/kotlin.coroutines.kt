package kotlin.coroutines

interface CoroutineContext {
    fun plus(context: CoroutineContext): CoroutineContext
}
interface Continuation<T>
