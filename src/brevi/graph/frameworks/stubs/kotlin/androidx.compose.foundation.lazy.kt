package androidx.compose.foundation.lazy

interface LazyListScope
interface LazyItemScope

fun LazyColumn(vararg others: Any, content: LazyListScope.() -> Unit)
fun LazyRow(vararg others: Any, content: LazyListScope.() -> Unit)
fun <T> LazyListScope.items(items: List<T>, key: (T) -> Any = {}, contentType: (T) -> Any = {}, itemContent: LazyItemScope.(T) -> Unit)
fun <T> LazyListScope.itemsIndexed(items: List<T>, key: (Int, T) -> Any = {}, itemContent: LazyItemScope.(Int, T) -> Unit)
