package kotlinx.coroutines.flow

import kotlinx.coroutines.channels.ProducerScope
import kotlinx.coroutines.channels.ReceiveChannel

interface FlowCollector<T>
interface Flow<T> {
    fun collect(action: (T) -> Unit)
}
interface SharedFlow<T> : Flow<T>
interface MutableSharedFlow<T> : SharedFlow<T>
interface StateFlow<T> : SharedFlow<T> {
    val value: T
}
interface MutableStateFlow<T> : StateFlow<T>, MutableSharedFlow<T>

fun <T> MutableStateFlow(value: T): MutableStateFlow<T>
fun <T> MutableStateFlow<T>.update(change: (T) -> T)
fun <T> MutableStateFlow<T>.asStateFlow(): StateFlow<T>
fun <T> flowOf(vararg items: T): Flow<T>
fun <T> Flow<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Flow<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Flow<T>.toList(): List<T>
fun <T> Flow<T>.collectLatest(action: (T) -> Unit)
fun <T> Flow<T>.filter(predicate: (T) -> Boolean): Flow<T>
fun <T> Flow<T>.onEach(action: (T) -> Unit): Flow<T>
fun <T, R> Flow<T>.map(transform: (T) -> R): Flow<R>
fun <T, R> Flow<T>.mapNotNull(transform: (T) -> R): Flow<R>
fun <T> MutableSharedFlow(vararg others: Any): MutableSharedFlow<T>
fun <T> MutableSharedFlow<T>.asSharedFlow(): SharedFlow<T>
fun <T> MutableStateFlow<T>.getAndUpdate(change: (T) -> T): T
fun <T> MutableStateFlow<T>.updateAndGet(change: (T) -> T): T
fun <T> emptyFlow(): Flow<T>
fun <T> flow(block: FlowCollector<T>.() -> Unit): Flow<T>
fun <T> callbackFlow(block: ProducerScope<T>.() -> Unit): Flow<T>
fun <T> channelFlow(block: ProducerScope<T>.() -> Unit): Flow<T>
fun <T> merge(vararg flows: Flow<T>): Flow<T>
fun <T> Iterable<T>.asFlow(): Flow<T>
fun <T> ReceiveChannel<T>.receiveAsFlow(): Flow<T>
fun <T> ReceiveChannel<T>.consumeAsFlow(): Flow<T>
fun <T> Flow<T>.single(): T
fun <T> Flow<T>.last(): T
fun <T> Flow<T>.stateIn(vararg others: Any): StateFlow<T>
fun <T> Flow<T>.shareIn(vararg others: Any): SharedFlow<T>
fun <T> Flow<T>.buffer(vararg others: Any): Flow<T>
fun <T> Flow<T>.conflate(vararg others: Any): Flow<T>
fun <T> Flow<T>.debounce(vararg others: Any): Flow<T>
fun <T> Flow<T>.distinctUntilChanged(vararg others: Any): Flow<T>
fun <T> Flow<T>.drop(vararg others: Any): Flow<T>
fun <T> Flow<T>.filterNotNull(vararg others: Any): Flow<T>
fun <T> Flow<T>.flowOn(vararg others: Any): Flow<T>
fun <T> Flow<T>.sample(vararg others: Any): Flow<T>
fun <T> Flow<T>.take(vararg others: Any): Flow<T>
fun <T> Flow<T>.distinctUntilChangedBy(selector: (T) -> Any): Flow<T>
fun <T> Flow<T>.dropWhile(selector: (T) -> Any): Flow<T>
fun <T> Flow<T>.filterNot(selector: (T) -> Any): Flow<T>
fun <T> Flow<T>.takeWhile(selector: (T) -> Any): Flow<T>
fun <T> Flow<T>.catch(action: FlowCollector<T>.(Throwable) -> Unit): Flow<T>
fun <T> Flow<T>.onCompletion(action: FlowCollector<T>.(Throwable) -> Unit): Flow<T>
fun <T> Flow<T>.onStart(action: FlowCollector<T>.() -> Unit): Flow<T>
fun <T> Flow<T>.retry(retries: Long = 0, predicate: (Throwable) -> Boolean = {}): Flow<T>
fun <R> Flow<*>.filterIsInstance(): Flow<R>
fun <T, R> Flow<T>.mapLatest(transform: (T) -> R): Flow<R>
fun <T, R> Flow<T>.scan(initial: R, operation: (R, T) -> R): Flow<R>
fun <T, R> Flow<T>.transform(transform: FlowCollector<R>.(T) -> Unit): Flow<R>
fun <T, R> Flow<T>.transformLatest(transform: FlowCollector<R>.(T) -> Unit): Flow<R>
fun <T, R> Flow<T>.flatMapConcat(transform: (T) -> Flow<R>): Flow<R>
fun <T, R> Flow<T>.flatMapLatest(transform: (T) -> Flow<R>): Flow<R>
fun <T, R> Flow<T>.flatMapMerge(transform: (T) -> Flow<R>): Flow<R>
fun <A, B, R> Flow<A>.combine(flow: Flow<B>, transform: (A, B) -> R): Flow<R>
fun <A, B, R> Flow<A>.zip(flow: Flow<B>, transform: (A, B) -> R): Flow<R>
fun <A, B, R> combine(flow: Flow<A>, flow2: Flow<B>, transform: (A, B) -> R): Flow<R>
fun <A, B, C, R> combine(flow: Flow<A>, flow2: Flow<B>, flow3: Flow<C>, transform: (A, B, C) -> R): Flow<R>
fun <A, B, C, D, R> combine(flow: Flow<A>, flow2: Flow<B>, flow3: Flow<C>, flow4: Flow<D>, transform: (A, B, C, D) -> R): Flow<R>
fun <A, B, C, D, E, R> combine(flow: Flow<A>, flow2: Flow<B>, flow3: Flow<C>, flow4: Flow<D>, flow5: Flow<E>, transform: (A, B, C, D, E) -> R): Flow<R>
