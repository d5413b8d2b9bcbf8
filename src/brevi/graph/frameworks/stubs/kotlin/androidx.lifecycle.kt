package androidx.lifecycle

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow

abstract class LiveData<T> {
    val value: T
    fun observe(owner: Any, observer: (T) -> Unit)
    fun observeForever(observer: (T) -> Unit)
}
open class MutableLiveData<T>(value: T = TODO()) : LiveData<T>()
open class MediatorLiveData<T>(value: T = TODO()) : MutableLiveData<T>()
class ViewModelProvider(vararg others: Any) {
    fun <T> get(modelClass: Class<T>): T
}

val Any.viewModelScope: CoroutineScope get() = TODO()
fun <T, R> LiveData<T>.map(transform: (T) -> R): LiveData<R>
fun <T, R> LiveData<T>.switchMap(transform: (T) -> LiveData<R>): LiveData<R>
fun <T> LiveData<T>.asFlow(): Flow<T>
fun <T> Flow<T>.asLiveData(vararg others: Any): LiveData<T>
fun <T> Flow<T>.flowWithLifecycle(vararg others: Any): Flow<T>
