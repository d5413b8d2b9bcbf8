package kotlin.time

data class TimedValue<T>(val value: T, val duration: kotlin.time.Duration)

fun <T> measureTimedValue(block: () -> T): TimedValue<T>
