// The part of the standard library that decides where a project's calls go: what hands a project's
// objects on, and what gives a lambda its receiver or its parameters. The file stands for all the
// packages that are imported by default. Types that are Java's, such as List, are described there.
// Here and in the other descriptions, `vararg others` takes any arguments, named ones too.
package kotlin

// Function types, without and with a receiver.
interface Function0<R> {
    fun invoke(): R
}
interface Function1<A, R> {
    fun invoke(a: A): R
}
interface Function2<A, B, R> {
    fun invoke(a: A, b: B): R
}
interface Function3<A, B, C, R> {
    fun invoke(a: A, b: B, c: C): R
}
interface Function4<A, B, C, D, R> {
    fun invoke(a: A, b: B, c: C, d: D): R
}
interface Function5<A, B, C, D, E, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E): R
}
interface Function6<A, B, C, D, E, F, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F): R
}
interface Function7<A, B, C, D, E, F, G, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G): R
}
interface Function8<A, B, C, D, E, F, G, H, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H): R
}
interface Function9<A, B, C, D, E, F, G, H, I, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I): R
}
interface Function10<A, B, C, D, E, F, G, H, I, J, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J): R
}
interface Function11<A, B, C, D, E, F, G, H, I, J, K, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K): R
}
interface Function12<A, B, C, D, E, F, G, H, I, J, K, L, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L): R
}
interface Function13<A, B, C, D, E, F, G, H, I, J, K, L, M, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M): R
}
interface Function14<A, B, C, D, E, F, G, H, I, J, K, L, M, N, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N): R
}
interface Function15<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O): R
}
interface Function16<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P): R
}
interface Function17<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P, q: Q): R
}
interface Function18<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, S, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P, q: Q, s: S): R
}
interface Function19<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, S, T, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P, q: Q, s: S, t: T): R
}
interface Function20<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, S, T, U, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P, q: Q, s: S, t: T, u: U): R
}
interface Function21<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, S, T, U, V, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P, q: Q, s: S, t: T, u: U, v: V): R
}
interface Function22<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, S, T, U, V, W, R> {
    fun invoke(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L, m: M, n: N, o: O, p: P, q: Q, s: S, t: T, u: U, v: V, w: W): R
}
interface Receiver0<T, R> {
    fun invoke(): R
}
interface Receiver1<T, A, R> {
    fun invoke(a: A): R
}
interface Receiver2<T, A, B, R> {
    fun invoke(a: A, b: B): R
}
interface Receiver3<T, A, B, C, R> {
    fun invoke(a: A, b: B, c: C): R
}
interface Receiver4<T, A, B, C, D, R> {
    fun invoke(a: A, b: B, c: C, d: D): R
}

// Scope functions.
fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.takeIf(predicate: (T) -> Boolean): T
fun <T> T.takeUnless(predicate: (T) -> Boolean): T
fun <T, R> T.use(block: (T) -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun repeat(times: Int, action: (Int) -> Unit)
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun require(value: Boolean, message: () -> Any = {})
fun check(value: Boolean, message: () -> Any = {})
fun error(message: Any): Nothing
fun TODO(reason: String = ""): Nothing
fun Any.toString(): String

// Holders.
interface Lazy<T> {
    val value: T
}
fun <T> lazy(initializer: () -> T): Lazy<T>
fun <T> lazy(mode: Any, initializer: () -> T): Lazy<T>
fun <T> lazyOf(value: T): Lazy<T>
fun <T> Lazy<T>.getValue(owner: Any, property: Any): T
interface ReadOnlyProperty<T, V> {
    fun getValue(thisRef: T, property: KProperty<*>): V
}
interface ReadWriteProperty<T, V> : ReadOnlyProperty<T, V> {
    fun setValue(thisRef: T, property: KProperty<*>, value: V)
}
object Delegates {
    fun <T> notNull(): ReadWriteProperty<Any, T>
    fun <T> observable(initial: T, onChange: (Any, T, T) -> Unit): ReadWriteProperty<Any, T>
}
data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
data class IndexedValue<T>(val index: Int, val value: T)
fun <A, B> A.to(that: B): Pair<A, B>
class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrDefault(other: T): T
    fun getOrElse(other: (Throwable) -> T): T
    fun exceptionOrNull(): Throwable
    fun onSuccess(action: (T) -> Unit): Result<T>
    fun onFailure(action: (Throwable) -> Unit): Result<T>
    fun <R> map(transform: (T) -> R): Result<R>
    fun <R> mapCatching(transform: (T) -> R): Result<R>
    fun <R> fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
    companion object {
        fun <T> success(value: T): Result<T>
    }
}
fun <R> runCatching(block: () -> R): Result<R>
fun <T, R> T.runCatching(block: T.() -> R): Result<R>
interface KProperty<V>
interface KClass<T> {
    val java: Class<T>
    val simpleName: String
}
val <T> T.javaClass: Class<T> get() = TODO()
interface EnumEntries<E> : List<E>
fun <T> enumValues(): Array<T>
fun <T> enumValueOf(name: String): T

// Numbers and text.
typealias ByteArray = Array<Byte>
fun ByteArray(size: Int, init: (Int) -> Byte = {}): ByteArray
fun byteArrayOf(vararg items: Byte): ByteArray
typealias CharArray = Array<Char>
fun CharArray(size: Int, init: (Int) -> Char = {}): CharArray
fun charArrayOf(vararg items: Char): CharArray
typealias IntArray = Array<Int>
fun IntArray(size: Int, init: (Int) -> Int = {}): IntArray
fun intArrayOf(vararg items: Int): IntArray
typealias LongArray = Array<Long>
fun LongArray(size: Int, init: (Int) -> Long = {}): LongArray
fun longArrayOf(vararg items: Long): LongArray
fun Any.toByte(): Byte
fun Any.toShort(): Short
fun Any.toInt(): Int
fun Any.toLong(): Long
fun Any.toFloat(): Float
fun Any.toDouble(): Double
fun Any.toChar(): Char
interface ClosedRange<T>
class IntRange : Iterable<Int>, ClosedRange<Int>
class LongRange : Iterable<Long>, ClosedRange<Long>
fun Long.rangeTo(end: Long): LongRange
fun <T> Comparable<T>.rangeTo(end: T): ClosedRange<T>
fun Int.rangeTo(end: Int): IntRange
fun Int.until(end: Int): IntRange
fun Int.downTo(end: Int): IntRange
fun <T : Number> T.and(other: Any): T
fun <T : Number> T.or(other: Any): T
fun <T : Number> T.xor(other: Any): T
fun <T : Number> T.shl(other: Any): T
fun <T : Number> T.shr(other: Any): T
fun <T : Number> T.ushr(other: Any): T
fun <T : Number> T.coerceAtLeast(other: Any): T
fun <T : Number> T.coerceAtMost(other: Any): T
fun <T> minOf(vararg values: T): T
fun <T> maxOf(vararg values: T): T
class Regex(pattern: String, options: Any = 0)
fun String.toRegex(vararg options: Any): Regex
fun buildString(capacity: Int = 0, action: StringBuilder.() -> Unit): String
fun String.plus(other: Any): String
fun CharSequence.get(index: Int): Char
fun CharSequence.iterator(): Iterator<Char>
fun CharSequence.forEach(action: (Char) -> Unit)
fun CharSequence.split(vararg delimiters: Any, limit: Int = 0): List<String>
fun CharSequence.lines(): List<String>
fun CharSequence.ifEmpty(other: () -> String): String
fun CharSequence.ifBlank(other: () -> String): String
fun String.toByteArray(charset: Any = 0): ByteArray
fun String.encodeToByteArray(): ByteArray
fun ByteArray.decodeToString(): String
fun ByteArray.inputStream(): java.io.InputStream
fun String.byteInputStream(charset: Any = 0): java.io.InputStream
fun String.trimIndent(vararg others: Any): String
fun String.trimMargin(vararg others: Any): String
fun String.trimStart(vararg others: Any): String
fun String.trimEnd(vararg others: Any): String
fun String.lowercase(vararg others: Any): String
fun String.uppercase(vararg others: Any): String
fun String.replace(vararg others: Any): String
fun String.removePrefix(vararg others: Any): String
fun String.removeSuffix(vararg others: Any): String
fun String.removeSurrounding(vararg others: Any): String
fun String.substringAfter(vararg others: Any): String
fun String.substringAfterLast(vararg others: Any): String
fun String.substringBefore(vararg others: Any): String
fun String.substringBeforeLast(vararg others: Any): String
fun String.take(vararg others: Any): String
fun String.takeLast(vararg others: Any): String
fun String.drop(vararg others: Any): String
fun String.dropLast(vararg others: Any): String
fun String.padStart(vararg others: Any): String
fun String.padEnd(vararg others: Any): String
fun String.format(vararg others: Any): String
fun String.orEmpty(vararg others: Any): String
fun CharSequence.isNotEmpty(): Boolean
fun CharSequence.isNotBlank(): Boolean
fun CharSequence.isNullOrEmpty(): Boolean
fun CharSequence.isNullOrBlank(): Boolean

// Making collections.
fun <T> listOf(vararg items: T): List<T>
fun <T> listOfNotNull(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): List<T>
fun <T> emptyList(vararg items: T): List<T>
fun <T> arrayListOf(vararg items: T): ArrayList<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> setOfNotNull(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): Set<T>
fun <T> hashSetOf(vararg items: T): Set<T>
fun <T> linkedSetOf(vararg items: T): Set<T>
fun <T> emptySet(vararg items: T): Set<T>
fun <T> arrayOf(vararg items: T): Array<T>
fun <T> emptyArray(vararg items: T): Array<T>
fun <T> sequenceOf(vararg items: T): Sequence<T>
fun <T> emptySequence(vararg items: T): Sequence<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg pairs: Pair<K, V>): Map<K, V>
fun <T> List(size: Int, init: (Int) -> T): List<T>
fun <T> MutableList(size: Int, init: (Int) -> T): List<T>
fun <T> Array(size: Int, init: (Int) -> T): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> buildList(action: List<T>.() -> Unit): List<T>
fun <T> buildSet(action: Set<T>.() -> Unit): Set<T>
fun <K, V> buildMap(action: Map<K, V>.() -> Unit): Map<K, V>
fun <T> generateSequence(seed: T, next: (T) -> T): Sequence<T>
fun <T> generateSequence(next: () -> T): Sequence<T>
abstract class SequenceScope<T>
fun <T> sequence(block: SequenceScope<T>.() -> Unit): Sequence<T>
fun <T> compareBy(vararg selectors: (T) -> Any): Comparator<T>
fun <T> compareBy(selector: (T) -> Any): Comparator<T>
fun <T> compareByDescending(selector: (T) -> Any): Comparator<T>
fun <T> Comparator<T>.thenBy(selector: (T) -> Any): Comparator<T>
fun <T> Comparator<T>.thenByDescending(selector: (T) -> Any): Comparator<T>

// Using them. A sequence has the same operations, and an array is given them by the rules.
interface Sequence<T> : Iterable<T>
fun <T> Array<T>.get(index: Int): T
val <T> Array<T>.size: Int get() = 0
val <T> Iterable<T>.indices: IntRange get() = TODO()
val <T> Iterable<T>.lastIndex: Int get() = 0
fun <T> Iterator<T>.iterator(): Iterator<T>
fun <T> Iterator<T>.asSequence(): Sequence<T>
fun <T> Iterator<T>.forEach(action: (T) -> Unit)
fun <T> Iterable<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.last(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.lastOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.single(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.singleOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.find(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.findLast(predicate: (T) -> Boolean = {}): T
fun <T> Iterable<T>.component1(): T
fun <T> Iterable<T>.component2(): T
fun <T> Iterable<T>.component3(): T
fun <T> Iterable<T>.random(): T
fun <T> Iterable<T>.min(): T
fun <T> Iterable<T>.max(): T
fun <T> Iterable<T>.minOrNull(): T
fun <T> Iterable<T>.maxOrNull(): T
fun <T> Iterable<T>.removeFirstOrNull(): T
fun <T> Iterable<T>.removeLastOrNull(): T
fun <T> Iterable<T>.getOrNull(index: Int): T
fun <T> Iterable<T>.elementAt(index: Int): T
fun <T> Iterable<T>.elementAtOrNull(index: Int): T
fun <T> Iterable<T>.removeAt(index: Int): T
fun <T> Iterable<T>.getOrElse(index: Int, other: (Int) -> T): T
fun <T> Iterable<T>.minBy(selector: (T) -> Any): T
fun <T> Iterable<T>.maxBy(selector: (T) -> Any): T
fun <T> Iterable<T>.minByOrNull(selector: (T) -> Any): T
fun <T> Iterable<T>.maxByOrNull(selector: (T) -> Any): T
fun <T> Iterable<T>.any(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.all(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.none(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.removeAll(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.retainAll(predicate: (T) -> Boolean = {}): Boolean
fun <T> Iterable<T>.count(predicate: (T) -> Boolean = {}): Int
fun <T> Iterable<T>.indexOfFirst(predicate: (T) -> Boolean = {}): Int
fun <T> Iterable<T>.indexOfLast(predicate: (T) -> Boolean = {}): Int
fun <T> Iterable<T>.isNotEmpty(): Boolean
fun <T> Iterable<T>.isNullOrEmpty(): Boolean
fun <T> Iterable<T>.forEach(action: (T) -> Any)
fun <T> Iterable<T>.sortBy(action: (T) -> Any)
fun <T> Iterable<T>.sortByDescending(action: (T) -> Any)
fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T> Iterable<T>.toList(): List<T>
fun <T> Iterable<T>.toMutableList(): List<T>
fun <T> Iterable<T>.asIterable(): List<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableSet(): Set<T>
fun <T> Iterable<T>.toHashSet(): Set<T>
fun <T> Iterable<T>.toSortedSet(): Set<T>
fun <T> Iterable<T>.asList(): List<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.plus(other: Any): List<T>
fun <T> Iterable<T>.plusAssign(item: T)
fun <T> Iterable<T>.minus(other: Any): List<T>
fun <T> Set<T>.plus(other: Any): Set<T>
fun <T> Set<T>.minus(other: Any): Set<T>
fun <T> Set<T>.orEmpty(): Set<T>
fun <T> Iterable<T>.union(other: Any): Set<T>
fun <T> Iterable<T>.intersect(other: Any): Set<T>
fun <T> Iterable<T>.subtract(other: Any): Set<T>
fun <T> Iterable<T>.maxWith(order: Comparator<T>): T
fun <T> Iterable<T>.maxWithOrNull(order: Comparator<T>): T
fun <T> Iterable<T>.minWith(order: Comparator<T>): T
fun <T> Iterable<T>.minWithOrNull(order: Comparator<T>): T
fun <T> Iterable<T>.sortWith(order: Comparator<T>)
fun <T> Iterable<T>.randomOrNull(): T
fun <T> Iterable<T>.sortedDescending(): List<T>
fun <T> Iterable<T>.slice(indices: Any): List<T>
fun <T> Iterable<T>.windowed(vararg others: Any): List<List<T>>
fun <T> Iterable<T>.groupingBy(key: (T) -> Any)
fun <T> Iterable<T>.onEachIndexed(action: (Int, T) -> Unit): List<T>
fun <T, C> Iterable<T>.joinTo(buffer: C, vararg others: Any, transform: (T) -> Any = {}): C
fun <T, C> Iterable<T>.flatMapTo(destination: C, transform: (T) -> Any): C
fun <T, C> Iterable<T>.mapNotNullTo(destination: C, transform: (T) -> Any): C
fun <T, C> Iterable<T>.filterTo(destination: C, transform: (T) -> Any): C
fun <T, C> Iterable<T>.associateByTo(destination: C, transform: (T) -> Any): C
fun <T, C> Iterable<T>.associateTo(destination: C, transform: (T) -> Any): C
fun <T, R> Iterable<T>.foldIndexed(initial: R, operation: (Int, R, T) -> R): R
fun <T, R> Iterable<T>.foldRight(initial: R, operation: (T, R) -> R): R
fun <T, R> Iterable<T>.runningFold(initial: R, operation: (R, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMapIndexed(transform: (Int, T) -> Iterable<R>): List<R>
fun <T, R, V> Iterable<T>.zip(other: Iterable<R>, transform: (T, R) -> V): List<V>
fun <T, K, V> Iterable<T>.associateBy(key: (T) -> K, value: (T) -> V): Map<K, V>
fun <T> Array<T>.plus(other: Any): Array<T>
fun <T> Iterable<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<T>.reduce(operation: (T, T) -> T): T
fun <T> Iterable<T>.ifEmpty(other: () -> Any): List<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.chunked(size: Int): List<List<T>>
fun <T> Iterable<T>.zipWithNext(): List<Pair<T, T>>
fun <T> Iterable<T>.joinToString(separator: Any = 0, prefix: Any = 0, postfix: Any = 0, limit: Int = 0, truncated: Any = 0, transform: (T) -> Any = {}): String
fun <T, R> Iterable<T>.sumOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.minOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.maxOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.minOfOrNull(selector: (T) -> R): R
fun <T, R> Iterable<T>.maxOfOrNull(selector: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOf(selector: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(selector: (T) -> R): R
fun <T, R> Iterable<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, R> Iterable<T>.groupBy(key: (T) -> R): Map<R, List<T>>
fun <T, R> Iterable<T>.associateBy(key: (T) -> R): Map<R, T>
fun <T, R> Iterable<T>.associateWith(value: (T) -> R): Map<T, R>
fun <T, K, V> Iterable<T>.groupBy(key: (T) -> K, value: (T) -> V): Map<K, List<V>>
fun <T, K, V> Iterable<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
fun <T, C> Iterable<T>.mapTo(destination: C, transform: (T) -> Any): C
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <T> Iterable<T>.filter(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNot(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.takeWhile(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.dropWhile(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedBy(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.takeLastWhile(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.dropLastWhile(selector: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNotNull(): List<T>
fun <T> Iterable<T>.distinct(): List<T>
fun <T> Iterable<T>.sorted(): List<T>
fun <T> Iterable<T>.reversed(): List<T>
fun <T> Iterable<T>.asReversed(): List<T>
fun <T> Iterable<T>.shuffled(): List<T>
fun <T> Iterable<T>.orEmpty(): List<T>
fun <T> Iterable<T>.take(count: Int): List<T>
fun <T> Iterable<T>.drop(count: Int): List<T>
fun <T> Iterable<T>.takeLast(count: Int): List<T>
fun <T> Iterable<T>.dropLast(count: Int): List<T>
fun <T> Iterable<T>.sortedWith(order: Comparator<T>): List<T>
fun <T> Iterable<T>.filterIndexed(predicate: (Int, T) -> Boolean): List<T>
fun <T, R> Iterable<T>.map(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(transform: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(transform: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexedNotNull(transform: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(transform: (T) -> Iterable<R>): List<R>
fun <R> Iterable<*>.filterIsInstance(): List<R>
fun <T> Sequence<T>.filter(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.filterNot(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.takeWhile(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.dropWhile(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.sortedBy(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.sortedByDescending(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.distinctBy(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.onEach(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.filterNotNull(): Sequence<T>
fun <T> Sequence<T>.plus(other: Any): Sequence<T>
fun <T> Sequence<T>.distinct(): Sequence<T>
fun <T> Sequence<T>.sorted(): Sequence<T>
fun <T> Sequence<T>.take(count: Int): Sequence<T>
fun <T> Sequence<T>.drop(count: Int): Sequence<T>
fun <T> Sequence<T>.sortedWith(order: Comparator<T>): Sequence<T>
fun <T> Sequence<T>.filterIndexed(predicate: (Int, T) -> Boolean): Sequence<T>
fun <T, R> Sequence<T>.map(transform: (T) -> R): Sequence<R>
fun <T, R> Sequence<T>.mapNotNull(transform: (T) -> R): Sequence<R>
fun <T, R> Sequence<T>.mapIndexed(transform: (Int, T) -> R): Sequence<R>
fun <T, R> Sequence<T>.mapIndexedNotNull(transform: (Int, T) -> R): Sequence<R>
fun <T, R> Sequence<T>.flatMap(transform: (T) -> Iterable<R>): Sequence<R>
fun <R> Sequence<*>.filterIsInstance(): Sequence<R>

// Maps.
val <K, V> Map<K, V>.keys: Set<K> get() = TODO()
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>> get() = TODO()
fun <K, V> Map.Entry<K, V>.component1(): K
fun <K, V> Map.Entry<K, V>.component2(): V
fun <K, V> Map<K, V>.iterator(): Iterator<Map.Entry<K, V>>
fun <K, V> Map<K, V>.asSequence(): Sequence<Map.Entry<K, V>>
fun <K, V> Map<K, V>.set(key: K, value: V)
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.forEach(action: (Map.Entry<K, V>) -> Unit)
fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
fun <K, V> Map<K, V>.plus(other: Any): Map<K, V>
fun <K, V> Map<K, V>.getOrPut(key: K, other: () -> V): V
fun <K, V> Map<K, V>.getOrElse(key: K, other: () -> V): V
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.toSortedMap(): Map<K, V>
fun <K, V> Map<K, V>.orEmpty(): Map<K, V>
fun <K, V> Map<K, V>.any(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.all(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.none(predicate: (Map.Entry<K, V>) -> Boolean): Boolean
fun <K, V> Map<K, V>.filter(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterNot(predicate: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.map(transform: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapNotNull(transform: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.flatMap(transform: (Map.Entry<K, V>) -> Iterable<R>): List<R>
fun <K, V, R> Map<K, V>.mapValues(transform: (Map.Entry<K, V>) -> R): Map<K, R>
fun <K, V, R> Map<K, V>.mapKeys(transform: (Map.Entry<K, V>) -> R): Map<R, V>
fun <K, V> Map<K, V>.minus(other: Any): Map<K, V>
fun <K, V> Map<K, V>.count(predicate: (Map.Entry<K, V>) -> Boolean = {}): Int
fun <K, V> Map<K, V>.onEach(action: (Map.Entry<K, V>) -> Unit): Map<K, V>
fun <K, V> Map<K, V>.maxBy(selector: (Map.Entry<K, V>) -> Any): Map.Entry<K, V>
fun <K, V> Map<K, V>.maxByOrNull(selector: (Map.Entry<K, V>) -> Any): Map.Entry<K, V>
fun <K, V> Map<K, V>.minBy(selector: (Map.Entry<K, V>) -> Any): Map.Entry<K, V>
fun <K, V> Map<K, V>.minByOrNull(selector: (Map.Entry<K, V>) -> Any): Map.Entry<K, V>
