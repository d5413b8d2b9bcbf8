package kotlinx.coroutines.channels

import kotlinx.coroutines.CoroutineScope

interface ChannelIterator<E> {
    fun next(): E
}
interface SendChannel<E>
interface ReceiveChannel<E> {
    fun receive(): E
    fun iterator(): ChannelIterator<E>
}
interface Channel<E> : SendChannel<E>, ReceiveChannel<E>
interface ProducerScope<E> : CoroutineScope, SendChannel<E>

fun <E> Channel(vararg others: Any): Channel<E>
fun <E> ReceiveChannel<E>.consumeEach(action: (E) -> Unit)
