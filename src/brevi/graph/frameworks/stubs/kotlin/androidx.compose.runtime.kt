package androidx.compose.runtime

import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.CoroutineScope

interface State<T> {
    val value: T
}
interface MutableState<T> : State<T>

fun <T> State<T>.getValue(owner: Any, property: Any): T
fun <T> mutableStateOf(value: T, policy: Any = 0): MutableState<T>
fun <T> derivedStateOf(calculation: () -> T): State<T>
fun <T> rememberUpdatedState(newValue: T): State<T>
fun <T> remember(vararg others: Any, calculation: () -> T): T
fun rememberCoroutineScope(): CoroutineScope
fun <T> snapshotFlow(block: () -> T): Flow<T>
fun <T> Flow<T>.collectAsState(vararg others: Any): State<T>
