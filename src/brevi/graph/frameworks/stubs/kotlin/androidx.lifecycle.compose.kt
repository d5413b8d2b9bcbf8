package androidx.lifecycle.compose

import androidx.compose.runtime.State
import kotlinx.coroutines.flow.Flow

fun <T> Flow<T>.collectAsStateWithLifecycle(vararg others: Any): State<T>
